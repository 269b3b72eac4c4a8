// Package git reads a local repository through the git command. It never
// fetches, and never writes.
package git

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path"
	"slices"
	"strings"
)

// Reader is a repository as seen from one of its directories. Repo has the contracts.
type Reader interface {
	Commit(ctx context.Context, revisions ...string) string
	Parents(ctx context.Context, commit string) []string
	MergeBase(ctx context.Context, commit string) string
	Prefix(ctx context.Context) (string, bool)
	Origin(ctx context.Context) string
	File(ctx context.Context, commit, name string) (content []byte, found bool, err error)
	Diff(ctx context.Context, commit string) ([]Change, error)
	Untracked(ctx context.Context) ([]string, error)
	NotCheckedOut(ctx context.Context) ([]string, error)
	Tree(ctx context.Context, commit string) (map[string]string, error)
}

// Opener returns the Reader for a directory, whose git runs in environ.
type Opener func(dir string, environ []string) Reader

// Open is the Opener that runs the git command.
func Open(dir string, environ []string) Reader { return Repo{Dir: dir, Environ: environ} }

// Repo is the repository that holds Dir. The name that File takes is relative to
// Dir. Every list covers the whole repository, with paths from its top.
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

// maxLinks bounds a chain of symbolic links.
const maxLinks = 8

// File returns a file as it is in a commit, and whether it is there. Like
// GitHub, it follows a symbolic link within the repository.
func (r Repo) File(ctx context.Context, commit, name string) (content []byte, found bool, err error) {
	for range maxLinks {
		listing, err := r.run(ctx, "ls-tree", "-z", commit, "--", name)
		if err != nil {
			return nil, false, err
		}
		fields := strings.Fields(listing) // mode, type, object, name
		if len(fields) < 3 {
			return nil, false, nil
		}
		out, err := r.run(ctx, "cat-file", "blob", fields[2])
		if err != nil || fields[0] != "120000" {
			return []byte(out), true, err
		}
		name = path.Join(path.Dir(name), out)
	}
	return nil, false, fmt.Errorf("%s is one of too many symbolic links", name)
}

// MergeBase returns where HEAD and a commit parted, or "" if that is not known here.
func (r Repo) MergeBase(ctx context.Context, commit string) string {
	out, _ := r.run(ctx, "merge-base", "--end-of-options", commit, "HEAD")
	return strings.TrimSpace(out)
}
