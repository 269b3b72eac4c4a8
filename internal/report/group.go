package report

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// changeGroup is the changes that one entry stands for.
type changeGroup []*result.Change

func filterChanges(changes []result.Change, keep func(*result.Change) bool) []*result.Change {
	var picked []*result.Change
	for i := range changes {
		if keep == nil || keep(&changes[i]) {
			picked = append(picked, &changes[i])
		}
	}
	return picked
}

// ofOneResource lets only the instances of a resource be one entry.
func ofOneResource(c *result.Change) string { return c.Group }

// ofAnyUpdate also lets updates of any types be one, as when a tag is renamed,
// unless the diff leaves open what their values are.
func ofAnyUpdate(c *result.Change) string {
	if c.Action == result.Update && len(c.Diff) > 0 && !isOpaque(c.Diff) {
		return "*"
	}
	return c.Group
}

// collapse groups the changes for which family and key are the same. One without a family stands alone.
func collapse(changes []*result.Change, family, key func(*result.Change) string) []changeGroup {
	var groups []changeGroup
	index := map[string]int{}
	for _, c := range changes {
		name := family(c)
		if name == "" {
			groups = append(groups, changeGroup{c})
			continue
		}
		k := name + "\n" + key(c)
		if _, ok := index[k]; !ok {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], c)
	}
	var out []changeGroup
	for _, group := range groups {
		if len(group) >= manyInstances {
			out = append(out, group)
			continue
		}
		for i := range group {
			out = append(out, group[i:i+1])
		}
	}
	position := map[*result.Change]int{}
	for i, c := range changes {
		position[c] = i
	}
	slices.SortStableFunc(out, func(a, b changeGroup) int { return position[a[0]] - position[b[0]] })
	return out
}

var (
	// keptCount matches the line that counts a list's unchanged elements.
	keptCount = regexp.MustCompile(`^ +# \d+ unchanged$`)
	// mapFrame matches the first and the last line of an attribute's map that comes or goes as a whole.
	mapFrame = regexp.MustCompile(`^[+-] (\w+ = \{|\})$`)
)

// isOpaque reports whether a changed line of a diff does not say its value.
func isOpaque(diff []string) bool {
	return slices.ContainsFunc(diff, func(line string) bool {
		isChanged := strings.IndexAny(line, "-+!") == 0
		return isChanged && (strings.Contains(line, "(sensitive)") || strings.Contains(line, "known after apply"))
	})
}

// essence is a change's diff, for an update less how many elements stay and whether a map is null when empty.
func essence(c *result.Change) []string {
	if c.Action != result.Update {
		return c.Diff
	}
	var lines []string
	for _, line := range c.Diff {
		switch {
		case keptCount.MatchString(line):
		case mapFrame.MatchString(line):
			lines = append(lines, " "+line[1:])
		default:
			lines = append(lines, line)
		}
	}
	return lines
}

// diff is one that is true of each of the group.
func (a changeGroup) diff() []string {
	first := a[0]
	lines := slices.Clip(first.Diff)
	if slices.ContainsFunc(a, func(c *result.Change) bool { return !slices.Equal(c.Diff, first.Diff) }) {
		lines = append(essence(first), "  # what stays is left out, and may differ between them")
	}
	if len(a) > 1 && first.Action != result.Create && isOpaque(lines) {
		lines = append(lines, "  # hidden and unknown values may differ between them")
	}
	return lines
}

func (a changeGroup) subject() (text string, members []string) {
	if len(a) == 1 {
		return prose.Code(a[0].Address), nil
	}
	for _, c := range a {
		members = append(members, c.Address)
	}
	if slices.ContainsFunc(a, func(c *result.Change) bool { return c.Group == "" || c.Group != a[0].Group }) {
		return prose.Plural(len(a), "resource"), members
	}
	return prose.Code(a[0].Group) + " × " + prose.Number(len(a)), members
}

// name is the object's own, unless its address says that already.
func (a changeGroup) name() string {
	c := a[0]
	if len(a) > 1 || c.Name == "" || strings.HasSuffix(c.Address, "."+c.Name) || strings.HasSuffix(c.Address, `["`+c.Name+`"]`) {
		return ""
	}
	return " · " + prose.Code(c.Name)
}

// module is the one that all of the group are in, or "".
func (a changeGroup) module() string {
	if slices.ContainsFunc(a, func(c *result.Change) bool { return c.Module != a[0].Module }) {
		return ""
	}
	return a[0].Module
}

// manyModuleEntries is from how many entries on a section has a fold for each module.
const manyModuleEntries = 20

// byModule splits a long section. What is in no single module stays first, as rest makes it.
func byModule(s section, what string, rest func(section) section) []section {
	if len(s.entries) < manyModuleEntries {
		return []section{rest(s)}
	}
	entries := map[string][]entry{}
	for _, e := range s.entries {
		entries[e.module] = append(entries[e.module], e)
	}
	var sections []section
	for _, module := range slices.Sorted(maps.Keys(entries)) {
		s.entries = entries[module]
		part := rest(s)
		if module != "" {
			part.foldAs = prose.Code(module) + ": " + prose.Number(s.weight()) + " " + what
		}
		sections = append(sections, part)
	}
	return sections
}
