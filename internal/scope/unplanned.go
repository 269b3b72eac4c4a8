package scope

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/unit"
)

// findUnplanned returns the changed Terraform and Terragrunt files that the run says nothing about, sorted.
func findUnplanned(
	ctx context.Context, repo Repository, request Request, selection Selection, all sides, removed []Departure, difference change.Difference,
) ([]string, error) {
	files := unread(repo, request, selection, difference.Files)
	if request.IsWholeRepository() && all.discoveredBefore {
		warnOfRootsSetAside(repo, selection, difference.Files)
	}
	if request.IsOpenEnded() {
		unlisted, err := deletedUnlisted(ctx, repo, request, all, difference)
		return union(files, unlisted), err
	}
	judged := union(pathsOf(all.before), nil)
	if !request.answersForRemovals() {
		for _, removal := range removed {
			judged = without(judged, []string{removal.From.Root.Path})
		}
	}
	accounted, err := accountedFor(ctx, repo, judged, difference)
	return slices.DeleteFunc(files, func(file string) bool { return slices.Contains(accounted, path.Dir(file)) }), err
}

// unread returns the changed code that no root of the run reads now.
func unread(repo Repository, request Request, selection Selection, changed change.Listing) []string {
	readers := selection.Chosen
	if len(request.Roots) > 0 {
		// A known root is planned if the change affects it: here, or in another job of the matrix.
		readers = withSettings(selection.Known, request.Settings)
	}
	dirs := map[string]bool{}
	var named []string
	for _, root := range readers {
		named = append(named, root.Files()...)
		named = append(named, repo.Tree.Impact().UnitFiles(root.Path)...)
		for _, dir := range repo.Tree.Closure(root.Path) {
			dirs[dir] = true
			named = append(named, repo.Tree.Module(dir).Links...)
		}
	}
	isRead := func(file string) bool {
		if dirs[path.Dir(file)] && !strings.HasSuffix(file, ".hcl") {
			return true
		}
		return slices.ContainsFunc(named, func(name string) bool { return roots.Within(file, name) })
	}
	return slices.DeleteFunc(inside(slices.Sorted(maps.Keys(changed))), func(file string) bool {
		return changed[file] == change.Untracked || isForeign(file) || isRead(file) || !isCode(repo, request, file) ||
			isReadAsData(repo.Tree, readers, file)
	})
}

// isReadAsData reports whether a root is sure to read the file, with `file` or its kin. That plans no configuration.
func isReadAsData(tree *roots.Tree, readers []roots.Root, file string) bool {
	return !roots.IsConfig(path.Base(file)) && slices.ContainsFunc(readers, func(root roots.Root) bool { return tree.Impact().FilesRead(root).Names(file) })
}

// deletedUnlisted returns the backend files of the roots that the change deletes and
// the list never had, or the search left out. No run planned those, so none can judge their deletion.
func deletedUnlisted(ctx context.Context, repo Repository, request Request, all sides, difference change.Difference) ([]string, error) {
	if all.discoveredBefore && !all.search.excludes || !request.IsWholeRepository() {
		return nil, nil
	}
	gone := without(deletedDirs(repo.Tree, difference.Files), pathsOf(all.before))
	before, err := treeBefore(ctx, repo, gone, difference)
	if err != nil {
		return nil, err
	}
	var files []string
	for _, dir := range gone {
		if module := before.Module(dir); module.Backend != "" {
			files = append(files, module.BackendFile)
		}
	}
	return files, nil
}

// accountedFor returns the deleted directories that were one of the judged roots, or a mere module of one.
func accountedFor(ctx context.Context, repo Repository, judged []string, difference change.Difference) ([]string, error) {
	deleted := deletedDirs(repo.Tree, difference.Files)
	if len(without(deleted, judged)) == 0 {
		return deleted, nil
	}
	toRead := union(judged, callersOfAddedFiles(repo.Tree, usedBy(repo.Tree, judged), difference.Files))
	for {
		before, err := treeBefore(ctx, repo, toRead, difference)
		if err != nil {
			return nil, err
		}
		reached := among(deleted, usedBy(before, judged))
		if len(without(reached, toRead)) == 0 {
			return union(among(reached, judged), withoutBackend(before, reached)), nil
		}
		toRead = union(toRead, reached)
	}
}

// isCode reports whether Terraform or Terragrunt would read the file.
func isCode(repo Repository, request Request, file string) bool {
	name := path.Base(file)
	switch {
	case roots.IsConfig(name) || name == unit.File && repo.Tree.ReadsUnits():
		// A directory that is gone was a module, or a root that the run judges, or one for deletedUnlisted.
		return repo.Tree.Module(path.Dir(file)).Files > 0 || !request.IsOpenEnded()
	case roots.IsVarFile(name):
		_, err := fs.Stat(repo.Dir.FS(), file)
		return err == nil
	case strings.HasSuffix(name, ".hcl") && !strings.HasPrefix(name, "."):
		return strings.HasPrefix(name, "terragrunt.") || hasTerragruntUnits(repo, path.Dir(file))
	}
	return false
}

// hasTerragruntUnits reports whether there is one in dir or below it.
func hasTerragruntUnits(repo Repository, dir string) bool {
	return len(filesNamed(repo, []string{dir}, unit.File)) > 0
}
