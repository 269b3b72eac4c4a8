package sarif

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
)

// Place finds each result's file with exists, drops the repeats that instances give, and sorts them by
// directory. It also returns what to say of those that are in no file of a configuration.
func Place(results []Result, dirs []string, exists func(file string) (clean string, ok bool)) (byDir map[string][]Result, warning string) {
	byDir = map[string][]Result{}
	seen := map[Result]bool{}
	resolved := map[[2]string]string{}
	lost := map[string]bool{}
	count := 0
	for _, found := range results {
		key := [2]string{found.Base, found.URI}
		if _, ok := resolved[key]; !ok {
			resolved[key] = firstThatExists(found.Candidates(dirs), exists)
		}
		given := cmp.Or(found.URI, "no file")
		found.URI = resolved[key]
		found.Base = ""
		switch {
		case found.URI == "" || isPlan(found.URI):
			lost[given] = true
			count++
		case !seen[found]:
			seen[found] = true
			byDir[path.Dir(found.URI)] = append(byDir[path.Dir(found.URI)], found)
		}
	}
	if count > 0 {
		warning = "`sarif` has " + prose.Plural(count, "finding") + " that cannot be tied to a resource, in " +
			prose.Codes(slices.Sorted(maps.Keys(lost)), 5) + ". Scan the configuration's files, from the top of the repository"
	}
	return byDir, warning
}

func firstThatExists(candidates []string, exists func(string) (string, bool)) string {
	for _, candidate := range candidates {
		if file, ok := exists(candidate); ok {
			return file
		}
	}
	return ""
}

// isPlan is for a scanner that was run on a plan's JSON, and puts all its results at that file's first line.
func isPlan(file string) bool {
	return strings.HasSuffix(file, ".json") && !strings.Contains(path.Base(file), ".tf.") && !strings.Contains(path.Base(file), ".tofu.")
}
