package report

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

var severityIcons = map[result.Severity]string{result.High: "🔴", result.Medium: "🟠", result.Low: "🟡"}

// whatHappened says in a few words what happened to a finding's resource.
func whatHappened(f *result.Finding) string {
	switch {
	case f.Class == result.DeletedOutside:
		return "deleted outside the code"
	case f.Class == result.Tolerated && len(f.Diff) == 0:
		return "deleted, and gone from the code too"
	case f.Class == result.UndeclaredAccess:
		return "access granted outside the code"
	case f.Class == result.UnmanagedObject:
		return "managed by no root of this run"
	case f.Class == result.Unapplied:
		return "code never applied: would " + verb(&result.Change{Action: f.Action})
	}
	return "changed outside the code"
}

// shownAttributes are a finding's, less those that only repeat another. The state is made of them all.
func shownAttributes(f *result.Finding) []result.Attribute {
	return slices.DeleteFunc(slices.Clone(f.Attributes), func(a result.Attribute) bool { return isRepeat(f, a) })
}

func isRepeat(f *result.Finding, a result.Attribute) bool {
	name := a.Name()
	source, isMirror := result.Mirrors[name]
	if !isMirror {
		return false
	}
	twin := a
	twin.Path = source + strings.TrimPrefix(a.Path, name)
	// A source that comes or goes as a whole has no twin for each key, but the diff has then left its mirror out.
	hasSource := slices.ContainsFunc(f.Attributes, func(other result.Attribute) bool { return other.Name() == source })
	isInDiff := slices.ContainsFunc(f.Diff, func(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, "+-! "), name+" = ") })
	return slices.Contains(f.Attributes, twin) || hasSource && len(f.Diff) > 0 && !isInDiff
}

func pendingNames(f *result.Finding) []string {
	return slices.DeleteFunc(slices.Clone(f.Pending), func(name string) bool {
		source, isMirror := result.Mirrors[name]
		return isMirror && slices.Contains(f.Pending, source)
	})
}

// attributeNames lists the attributes that a finding is about, each once.
func attributeNames(f *result.Finding) []string {
	var names []string
	for _, a := range shownAttributes(f) {
		name := a.Name()
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func findingText(f *result.Finding) string {
	text := prose.Code(f.Address) + " " + whatHappened(f)
	if names := attributeNames(f); len(names) > 0 {
		text += ": " + prose.Codes(names, manyEntries)
	}
	return text
}

func findingRow(f *result.Finding) entry {
	const shown = 3
	happened := []string{whatHappened(f)}
	for _, widening := range f.Widenings[:min(shown, len(f.Widenings))] {
		happened = append(happened, widening.Text)
	}
	attributes := shownAttributes(f)
	for _, a := range attributes[:min(shown, len(attributes))] {
		happened = append(happened, attributeChange(a))
	}
	if len(attributes) > shown || len(f.Widenings) > shown {
		happened = append(happened, "and more")
	}
	if len(f.Pending) > 0 {
		happened = append(happened, "never applied: "+prose.Codes(pendingNames(f), manyEntries))
	}
	about := prose.Code(f.Address)
	if f.Provider != "" {
		about += "\nprovider " + prose.Code(f.Provider[strings.IndexByte(f.Provider, '/')+1:])
	}
	if !f.FirstSeen.IsZero() {
		about += "\nfirst seen " + formatTime(f.FirstSeen)
	}
	severity := severityIcons[f.Severity] + "\u00a0" + string(f.Severity)
	e := entry{cells: []string{severity, about, strings.Join(happened, "\n")}, rank: rankDestroys}
	if f.Severity == result.High {
		e.rank = rankBlocked
	}
	return e
}
