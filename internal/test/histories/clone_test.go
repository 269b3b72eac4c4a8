package histories

import (
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"

	"github.com/tfwarden/tfwarden/internal/git"
)

// cloneKind is how a job checks out.
type cloneKind string

const (
	shallowClone cloneKind = "shallow clones"
	fullClone    cloneKind = "full clones"
	reusedClone  cloneKind = "a reused clone"
)

// clone is the repository in a job's workspace.
type clone struct {
	head    *commit
	shallow bool
	commits map[string]*commit
	refs    map[string]*commit
}

// nextClone returns what a job finds in its workspace. A reused clone starts as a full one. After that it fetches only
// each job's own ref, so its other refs go stale, and it keeps the commits that a forced push has lost.
func nextClone(kind cloneKind, previous *clone, origin *graph, j *job) *clone {
	c := &clone{head: j.commit, shallow: kind == shallowClone, commits: map[string]*commit{}, refs: map[string]*commit{}}
	switch {
	case kind == reusedClone && previous != nil:
		maps.Copy(c.commits, previous.commits)
		maps.Copy(c.refs, previous.refs)
	case kind != shallowClone:
		for name, tip := range origin.branches {
			c.fetch("refs/remotes/origin/"+name, tip)
		}
	}
	if j.pull != nil {
		c.fetch(fmt.Sprintf("refs/remotes/pull/%d/merge", j.pull.number), j.commit)
		return c
	}
	// The checkout action moves the branch back to the event's commit.
	c.fetch("refs/remotes/origin/main", j.commit)
	c.refs["refs/heads/main"] = j.commit
	return c
}

func (c *clone) fetch(ref string, tip *commit) {
	c.refs[ref] = tip
	for ancestor := range tip.history {
		if !c.shallow || ancestor == tip {
			c.commits[ancestor.sha] = ancestor
		}
	}
}

func (c *clone) find(revision string) *commit {
	if revision == "HEAD" {
		return c.head
	}
	for _, prefix := range []string{"", "refs/", "refs/heads/", "refs/remotes/"} {
		if found := c.refs[prefix+revision]; found != nil {
			return found
		}
	}
	return c.commits[revision]
}

// opener stands in for git in a workspace.
func (c *clone) opener(workspace string) git.Opener {
	return func(dir string, _ []string) git.Reader {
		inside, err := filepath.Rel(workspace, dir)
		if err != nil || !filepath.IsLocal(inside) {
			return git.Open(dir, nil)
		}
		return cloneReader{clone: c, dir: inside}
	}
}

// cloneReader is a git.Reader of a clone whose working tree is clean and whole.
type cloneReader struct {
	*clone
	dir string
}

func errNoCommit(revision string) error { return fmt.Errorf("git: bad object %s", revision) }

func (r cloneReader) Commit(_ context.Context, revisions ...string) string {
	for _, revision := range revisions {
		if found := r.find(revision); found != nil {
			return found.sha
		}
	}
	return ""
}

func (r cloneReader) Parents(_ context.Context, revision string) []string {
	found := r.find(revision)
	if found == nil {
		return nil
	}
	return shasOf(found.parents)
}

func (r cloneReader) MergeBase(_ context.Context, revision string) string {
	found := r.find(revision)
	if found == nil {
		return ""
	}
	return mergeBase(found, r.head).sha
}

func (r cloneReader) Prefix(context.Context) (string, bool) {
	if r.dir == "." {
		return "", true
	}
	return r.dir + "/", true
}

func (r cloneReader) File(_ context.Context, revision, name string) ([]byte, bool, error) {
	found := r.find(revision)
	if found == nil {
		return nil, false, errNoCommit(revision)
	}
	content, exists := found.files[path.Join(r.dir, name)]
	return []byte(content), exists, nil
}

func (r cloneReader) Diff(_ context.Context, revision string) ([]git.Change, error) {
	found := r.find(revision)
	if found == nil {
		return nil, errNoCommit(revision)
	}
	var changes []git.Change
	for _, name := range differingPaths(found, r.head) {
		changes = append(changes, git.Change{Path: name, Added: found.files[name] == ""})
	}
	return changes, nil
}

func (cloneReader) Untracked(context.Context) ([]string, error) { return nil, nil }

func (cloneReader) Origin(context.Context) string { return "" }

func (cloneReader) NotCheckedOut(context.Context) ([]string, error) { return nil, nil }

func (r cloneReader) Tree(_ context.Context, revision string) (map[string]string, error) {
	found := r.find(revision)
	if found == nil {
		return nil, errNoCommit(revision)
	}
	ids := map[string]string{}
	for name, content := range found.files {
		ids[name] = objectID(content)
	}
	return ids, nil
}
