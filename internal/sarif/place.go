package sarif

import (
	"path"
	"slices"
	"strings"
)

// Place sorts results by the directory of their file, which becomes their URI, and drops the repeats that instances
// give. The lost ones are as they were given: nothing says which resource they are about.
func (f Finder) Place(results []Result) (byDir map[string][]Result, lost []Result) {
	byDir = map[string][]Result{}
	seen := map[Result]bool{}
	files := map[[3]string]string{}
	for _, found := range results {
		key := [3]string{found.WrittenIn, found.Base, found.URI}
		if _, ok := files[key]; !ok {
			files[key] = f.file(found)
		}
		file := files[key]
		if file == "" && found.Line == 0 {
			file = f.inModule(found)
		}
		isPlaced := file != "" && canTie(found, file)
		if isPlaced {
			found.URI = file
			found.Base = ""
			found.WrittenIn = ""
		}
		if seen[found] {
			continue
		}
		seen[found] = true
		if isPlaced {
			byDir[path.Dir(file)] = append(byDir[path.Dir(file)], found)
		} else {
			lost = append(lost, found)
		}
	}
	return byDir, lost
}

// downloadDirs are where Terraform, Terragrunt and Checkov keep copies of modules.
var downloadDirs = []string{".terraform", ".terragrunt-cache", ".external_modules"}

// canTie reports whether the file and line say which resource a result is about, or that it is about none.
func canTie(found Result, file string) bool {
	isCopy := slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool { return slices.Contains(downloadDirs, name) })
	return !isCopy && !isInPlan(found, file)
}

// isInPlan knows that Checkov puts all that it finds in a plan's JSON at the first line.
func isInPlan(found Result, file string) bool {
	stem, isJSON := strings.CutSuffix(file, ".json")
	isConfig := path.Ext(stem) == ".tf" || path.Ext(stem) == ".tofu"
	return found.OfPlan || isJSON && !isConfig && found.Line <= 1
}
