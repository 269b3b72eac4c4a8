package histories

import (
	"crypto/sha1"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
)

type commit struct {
	sha     string
	number  int // in the order of their making
	parents []*commit
	code    code
	files   files
	history map[*commit]bool // itself and every ancestor
}

// graph is the repository that GitHub holds. It implements fakegithub.History.
type graph struct {
	commits  map[string]*commit
	branches map[string]*commit
}

func newGraph() *graph { return &graph{commits: map[string]*commit{}, branches: map[string]*commit{}} }

func (g *graph) add(c *commit) {
	c.history = map[*commit]bool{c: true}
	for _, parent := range c.parents {
		maps.Copy(c.history, parent.history)
	}
	g.commits[c.sha] = c
}

// mergeBase returns the newest common ancestor. Every commit of a history has one with every other.
func mergeBase(a, b *commit) *commit {
	var newest *commit
	for c := range a.history {
		if b.history[c] && (newest == nil || c.number > newest.number) {
			newest = c
		}
	}
	return newest
}

// differingPaths lists the files that two commits do not have in common.
func differingPaths(a, b *commit) []string {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(a.files)), maps.Keys(b.files))
	paths = slices.DeleteFunc(paths, func(path string) bool { return a.files[path] == b.files[path] })
	slices.Sort(paths)
	return slices.Compact(paths)
}

func shasOf(commits []*commit) []string {
	var shas []string
	for _, c := range commits {
		shas = append(shas, c.sha)
	}
	return shas
}

func objectID(content string) string {
	sum := sha1.Sum([]byte(content))
	return hex.EncodeToString(sum[:])
}

func (g *graph) Resolve(name string) string {
	if child, isParent := strings.CutSuffix(name, "~1"); isParent && g.commits[child] != nil {
		return g.commits[child].parents[0].sha
	}
	if g.commits[name] != nil {
		return name
	}
	if tip := g.branches[strings.TrimPrefix(name, "refs/heads/")]; tip != nil {
		return tip.sha
	}
	return ""
}

func (g *graph) Commits(base, head string) []string {
	if g.commits[base] == nil || g.commits[head] == nil {
		return nil
	}
	var gained []*commit
	for c := range g.commits[head].history {
		if !g.commits[base].history[c] {
			gained = append(gained, c)
		}
	}
	slices.SortFunc(gained, func(a, b *commit) int { return a.number - b.number })
	return shasOf(gained)
}

func (g *graph) MergeBase(base, head string) string {
	return mergeBase(g.commits[base], g.commits[head]).sha
}

// Changes calls a file renamed if one that is gone had the very same content.
func (g *graph) Changes(base, head string) ([]fakegithub.File, error) {
	after := g.commits[head]
	before := mergeBase(g.commits[base], after)
	paths := differingPaths(before, after)
	removed := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return after.files[path] != "" })
	changed := []fakegithub.File{}
	for _, path := range paths {
		source := slices.IndexFunc(removed, func(old string) bool { return before.files[old] == after.files[path] })
		switch {
		case after.files[path] == "":
		case before.files[path] != "":
			changed = append(changed, fakegithub.File{Path: path, Status: "modified"})
		case source >= 0:
			changed = append(changed, fakegithub.File{Path: path, Status: "renamed", PreviousPath: removed[source]})
			removed = slices.Delete(removed, source, source+1)
		default:
			changed = append(changed, fakegithub.File{Path: path, Status: "added"})
		}
	}
	for _, path := range removed {
		changed = append(changed, fakegithub.File{Path: path, Status: "removed"})
	}
	return changed, nil
}

func (g *graph) Entry(sha, path string) (kind, content string, err error) {
	held := g.commits[sha].files
	if held[path] != "" {
		return "file", held[path], nil
	}
	for name := range held {
		if strings.HasPrefix(name, path+"/") {
			return "dir", "", nil
		}
	}
	return "", "", nil
}

func (g *graph) Tree(sha string) ([]fakegithub.TreeEntry, error) {
	held := g.commits[sha].files
	var entries []fakegithub.TreeEntry
	for _, path := range slices.Sorted(maps.Keys(held)) {
		entries = append(entries, fakegithub.TreeEntry{Path: path, ID: objectID(held[path])})
	}
	return entries, nil
}
