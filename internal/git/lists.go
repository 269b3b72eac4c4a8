package git

import (
	"context"
	"slices"
	"strings"
)

// Change is a file that differs from a commit's.
type Change struct {
	Path  string
	Added bool // the commit lacks it
}

// Diff lists the tracked files in which the working tree differs from a commit.
// A renamed file is there under both of its paths.
func (r Repo) Diff(ctx context.Context, commit string) ([]Change, error) {
	out, err := r.run(ctx, "diff", "--name-status", "--no-renames", "--no-ext-diff", "--no-relative", "-z", commit, "--")
	if err != nil {
		return nil, err
	}
	var changes []Change
	for entry := range slices.Chunk(entries(out), 2) {
		changes = append(changes, Change{Path: entry[len(entry)-1], Added: entry[0] == "A"})
	}
	return changes, nil
}

// Untracked lists the files that git neither tracks nor ignores.
func (r Repo) Untracked(ctx context.Context) ([]string, error) {
	out, err := r.run(ctx, "ls-files", "--others", "--exclude-standard", "--full-name", "-z", "--", ":/")
	return entries(out), err
}

// NotCheckedOut lists the files of HEAD that a sparse checkout leaves out.
func (r Repo) NotCheckedOut(ctx context.Context) ([]string, error) {
	out, err := r.run(ctx, "ls-files", "-t", "--full-name", "-z", "--", ":/")
	var files []string
	for _, entry := range entries(out) {
		if file, skipped := strings.CutPrefix(entry, "S "); skipped {
			files = append(files, file)
		}
	}
	return files, err
}

// Tree returns the id of each file, link and submodule of a commit, by its path.
func (r Repo) Tree(ctx context.Context, commit string) (map[string]string, error) {
	out, err := r.run(ctx, "ls-tree", "-r", "--full-tree", "-z", commit)
	if err != nil {
		return nil, err
	}
	ids := map[string]string{}
	for _, entry := range entries(out) {
		details, file, _ := strings.Cut(entry, "\t") // mode, type and id
		ids[file] = details[strings.LastIndexByte(details, ' ')+1:]
	}
	return ids, nil
}

func entries(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
