// Package git reads a local repository through the git command. It never
// fetches, and never writes.
package git

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path"
	"slices"
	"strings"
)

// Repo is the repository that holds Dir. Paths are relative to Dir.
type Repo struct {
	Dir     string
	Environ []string
}

func (r Repo) run(ctx context.Context, args ...string) (string, error) {
	// In a container we are root in someone else's checkout, which git refuses by default.
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "safe.directory=*"}, args...)...)
	cmd.Dir = r.Dir
	cmd.Env = append(slices.Clone(r.Environ), "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(out), nil
}

// Commit returns the first of the revisions that names a commit here, or "".
func (r Repo) Commit(ctx context.Context, revisions ...string) string {
	for _, revision := range revisions {
		if revision == "" {
			continue
		}
		out, err := r.run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
		if err == nil {
			return strings.TrimSpace(out)
		}
	}
	return ""
}

// Parents returns a commit's parents, even in a clone that has only that commit.
func (r Repo) Parents(ctx context.Context, commit string) []string {
	out, _ := r.run(ctx, "cat-file", "commit", commit) // an unknown commit has no parents
	header, _, _ := strings.Cut(out, "\n\n")
	var parents []string
	for line := range strings.Lines(header) {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			parents = append(parents, strings.TrimSpace(parent))
		}
	}
	return parents
}

// Prefix returns Dir as seen from the top of the repository, and whether it is in one.
func (r Repo) Prefix(ctx context.Context) (string, bool) {
	out, err := r.run(ctx, "rev-parse", "--show-prefix")
	return strings.TrimSuffix(out, "\n"), err == nil
}

// File returns a file as it is in a commit, and whether it is there.
func (r Repo) File(ctx context.Context, commit, name string) (content []byte, found bool, err error) {
	listing, err := r.run(ctx, "ls-tree", "-z", commit, "--", name)
	if err != nil {
		return nil, false, err
	}
	fields := strings.Fields(listing) // mode, type, object, name
	if len(fields) < 3 {
		return nil, false, nil
	}
	out, err := r.run(ctx, "cat-file", "blob", fields[2])
	return []byte(out), true, err
}

// Has reports whether HEAD has a file in dir whose name is accepted.
func (r Repo) Has(ctx context.Context, dir string, accept func(name string) bool) bool {
	out, _ := r.run(ctx, "ls-tree", "--name-only", "-z", "HEAD", "--", dir+"/") // outside a repository there is no file
	return slices.ContainsFunc(strings.Split(out, "\x00"), func(file string) bool { return accept(path.Base(file)) })
}

// MergeBase returns where HEAD and a commit parted, or "" if that is not known here.
func (r Repo) MergeBase(ctx context.Context, commit string) string {
	out, _ := r.run(ctx, "merge-base", "--end-of-options", commit, "HEAD")
	return strings.TrimSpace(out)
}

// Changed lists the files in which the working tree differs from where it left
// base. A renamed file is there under both of its paths.
func (r Repo) Changed(ctx context.Context, base string) ([]string, error) {
	// A shallow clone may not know where the two parted. Against base itself the
	// list is only longer.
	base = cmp.Or(r.MergeBase(ctx, base), base)
	out, err := r.run(ctx, "diff", "--name-only", "--no-renames", "--no-ext-diff", "--relative", "-z", base, "--")
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}
