package drift

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/address"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/value"
)

// mirrors names the attributes in which providers repeat another.
var mirrors = map[string][]string{
	"tags":        {"tags_all"},
	"labels":      {"effective_labels", "terraform_labels"},
	"annotations": {"effective_annotations"},
}

// ignoredIn returns what the rules take out of the check: the whole resource, or some paths.
func ignoredIn(rules []config.Ignore, c *plan.Change) (whole bool, paths []value.Path) {
	for _, rule := range rules {
		if !address.Match([]string{rule.Address}, c.Address) {
			continue
		}
		if len(rule.Attributes) == 0 {
			return true, nil
		}
		for _, attribute := range rule.Attributes {
			path := attribute.Path
			paths = append(paths, path)
			for _, mirror := range mirrors[path[0].Key] {
				paths = append(paths, append(value.Path{value.Key(mirror)}, path[1:]...))
			}
		}
	}
	return false, paths
}

// covered reports whether path lies wholly within one of the ignored ones.
func covered(ignored []value.Path, path value.Path) bool {
	return slices.ContainsFunc(ignored, func(p value.Path) bool { return len(p) <= len(path) && p.Overlaps(path) })
}
