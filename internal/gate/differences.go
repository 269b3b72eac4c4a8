package gate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/address"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/value"
	"github.com/tfwarden/tfwarden/internal/volatile"
)

// maxNamed is how many attributes of one change a refusal names.
const maxNamed = 10

// Differences explains a plan that is not the reviewed one.
type Differences struct {
	Root, ConfigName string
	Places           []review.Place
	Effects          volatile.Effects // of the checkout's rules
	Run              volatile.Run
	Scrub            func(string) string // a map's key may be a secret
}

// suspect is a place whose value looks as if it differs in every plan.
type suspect struct {
	review.Place
	volatile.Look
}

// suspects are the places that no rule covers, and that either differ from the review or will from the next plan.
func (d Differences) suspects() []suspect {
	var found []suspect
	for _, place := range d.Places {
		look := d.Run.Look(place.Text)
		if !d.isCovered(place) && place.Change.Action != result.Invoke && (look.Fleets || look.Source != "" && place.Differs) {
			found = append(found, suspect{place, look})
		}
	}
	return found
}

func (d Differences) isCovered(place review.Place) bool {
	return place.Path.IsWithin(d.Effects.ByKey[place.Change.Key()].Paths)
}

// isFleeting reports whether a change has a value that differs in every plan, by its looks or by the checkout's rules.
func (d Differences) isFleeting(name string) bool {
	return slices.ContainsFunc(d.Places, func(place review.Place) bool {
		return place.Change.Key() == name && place.Differs && (d.isCovered(place) || d.Run.Look(place.Text).Fleets)
	})
}

// Fleets reports whether the next plan is sure to have another fingerprint.
func (d Differences) Fleets() bool {
	return slices.ContainsFunc(d.suspects(), func(s suspect) bool { return s.Fleets })
}

// unreviewedHelp lists changes, each with the attributes in which it differs from its review.
func (d Differences) unreviewedHelp(names []string) []result.Help {
	differing := map[string][]string{}
	isRuleLater := false
	for _, place := range d.Places {
		name := place.Change.Key()
		if place.Differs && len(place.Path) > 0 {
			differing[name] = append(differing[name], d.spell(place.Path))
		}
		isRuleLater = isRuleLater || place.Differs && d.isCovered(place) && slices.Contains(names, name)
	}
	list := result.Help{Text: "Nobody reviewed these changes as they are now:"}
	for _, name := range names {
		list.Items = append(list.Items, name+differsIn(differing[name]))
	}
	if !isRuleLater {
		return []result.Help{list}
	}
	return []result.Help{list, {Text: "A `volatile` rule counts only for the pull requests that are planned after its merge."}}
}

func differsIn(paths []string) string {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	switch {
	case len(paths) == 0:
		return ""
	case len(paths) > maxNamed:
		paths = append(paths[:maxNamed], "and "+prose.Number(len(paths)-maxNamed)+" more")
	}
	return "  # differs in " + strings.Join(paths, ", ")
}

// volatileHelp gives the rules for the suspects, if there are any.
func (d Differences) volatileHelp() []result.Help {
	var (
		sources, addresses []string
		attributes         = map[string][]string{}
		better             string
	)
	for _, s := range d.suspects() {
		block := address.Block(s.Change.Key())
		if _, isListed := attributes[block]; !isListed {
			addresses = append(addresses, block)
		}
		attributes[block] = append(attributes[block], d.spell(s.Path))
		sources = append(sources, string(s.Source))
		better = cmp.Or(better, volatile.BetterThanARule(block, d.spell(s.Path)))
	}
	if len(addresses) == 0 {
		return nil
	}
	source := strings.Join(slices.Compact(slices.Sorted(slices.Values(sources))), " or ")
	help := result.Help{
		Text: "Some values seem to come from " + source + ", so that each plan has its own. Either apply a sealed plan (`plan-file`), " +
			"which keeps one plan's values, or leave them out of the review: add this to " + prose.Code(d.ConfigName) +
			" in a new pull request. It counts once that is merged.",
		Language: "yaml",
		Head:     "volatile:",
	}
	for _, block := range addresses {
		help.Items = append(help.Items, d.volatileEntry(block, attributes[block], source))
	}
	if better != "" {
		return []result.Help{help, {Text: better}}
	}
	return []result.Help{help}
}

// unrecognisedHelp is for a value that looks like nothing, such as a hash of the time. Its plan would be offered and refused for ever.
func (d Differences) unrecognisedHelp() result.Help {
	return result.Help{Text: "If the plan changes each time, one of its values differs in every plan: compare this one with the last. " +
		"Then apply a sealed plan (`plan-file`), or merge `volatile: [{address: ADDRESS, attributes: [NAME]}]` for that value into " +
		prose.Code(d.ConfigName) + "."}
}

func (d Differences) volatileEntry(block string, paths []string, source string) string {
	lines := []string{"address: " + config.Scalar(block)}
	var attributes []string
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		attributes = append(attributes, config.Scalar(path))
	}
	if !slices.Contains(paths, "") { // that is the whole of an output
		lines = append(lines, "attributes: ["+strings.Join(attributes, ", ")+"]")
	}
	if d.Root != "." {
		lines = append(lines, "root: "+config.Scalar(d.Root))
	}
	return "  - " + strings.Join(append(lines, "reason: comes from "+source), "\n    ")
}

// spell writes a path for every element of its lists, and stops short of a secret key.
func (d Differences) spell(path value.Path) string {
	path = slices.Clone(path)
	if at := slices.IndexFunc(path, func(step value.Step) bool { return d.Scrub(step.Key) != step.Key }); at >= 0 {
		path = path[:max(at, 1)]
	}
	if len(path) > 0 && path[0].IsIndex { // an output that is a list
		return ""
	}
	for i := range path {
		path[i].Index = value.AnyIndex
	}
	return path.String()
}
