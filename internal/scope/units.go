package scope

import (
	"io/fs"
	"path"
	"slices"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/unit"
)

// WarnOfTerragrunt names the Terragrunt files that a run would otherwise pass over in silence:
// anywhere if it searches for roots, and else in the directories that it was given.
func WarnOfTerragrunt(repo Repository, request Request, selection Selection) {
	dirs := pathsOf(selection.Chosen)
	if request.IsOpenEnded() {
		dirs = []string{"."}
	}
	find := func(names ...string) []string {
		return slices.DeleteFunc(filesNamed(repo, dirs, names...), func(file string) bool {
			return request.IsWholeRepository() && repo.Config.Excludes(path.Dir(file))
		})
	}
	if !repo.Tree.ReadsUnits() {
		if units := find(unit.File); len(units) > 0 {
			repo.Notices.Warnf("the repository has Terragrunt units, which this run does not plan as Terragrunt would: %s. Set `terragrunt: true`",
				prose.Codes(dirsOf(units), 3))
		}
		return
	}
	if files := find(unit.StackFile, unit.File+".json"); len(files) > 0 {
		repo.Notices.Warnf("tfwarden reads only `terragrunt.hcl`, so nothing is planned for %s. Plan those with Terragrunt, and give `plan-json`",
			prose.Codes(files, 3))
	}
}

// filesNamed returns those in the directories and below them, sorted.
func filesNamed(repo Repository, dirs []string, names ...string) []string {
	var found []string
	for _, dir := range union(dirs, nil) {
		_ = fs.WalkDir(repo.Dir.FS(), dir, func(file string, entry fs.DirEntry, err error) error { // what cannot be read has none
			switch {
			case err != nil || entry.IsDir() && roots.Foreign(entry.Name()):
				return fs.SkipDir
			case slices.Contains(names, path.Base(file)):
				found = append(found, file)
			}
			return nil
		})
	}
	return union(found, nil)
}

// withoutUnitCode returns the base's roots, but for the directories that only served its units and are no roots now either.
func withoutUnitCode(doubtful sides, before *roots.Tree, baseDirs []string) []roots.Root {
	kept := slices.Concat(pathsOf(doubtful.now), doubtful.search.listed)
	return slices.DeleteFunc(doubtful.before, func(root roots.Root) bool {
		return !slices.Contains(kept, root.Path) && before.Discovery().IsUnitCode(root.Path, baseDirs)
	})
}
