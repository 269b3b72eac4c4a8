package roots

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/prose"
)

// Arrange makes Roots of the entries, each after those that it depends on.
func Arrange(entries []config.Root) ([]Root, error) {
	roots := make([]Root, len(entries))
	byName := map[string]*Root{}
	environments := map[string]int{} // by directory
	for i, entry := range entries {
		roots[i] = New(entry)
		r := &roots[i]
		if byName[r.Name] != nil {
			return nil, fmt.Errorf("two roots are named %s. Give each its own `name`", prose.Code(r.Name))
		}
		for _, glob := range entry.Watch {
			if !doublestar.ValidatePattern(glob) {
				return nil, fmt.Errorf("%s in `watch` is not a valid glob", prose.Code(glob))
			}
		}
		byName[r.Name] = r
		environments[r.Path]++
	}
	graph := dependencyGraph{names: Names(roots), byName: byName, done: map[string]bool{}}
	for i := range roots {
		r := &roots[i]
		r.Shared = environments[r.Path] > 1
		if err := graph.visit(r, nil); err != nil {
			return nil, err
		}
	}
	Sort(roots)
	return roots, nil
}

// dependencyGraph follows depends-on, through each root once.
type dependencyGraph struct {
	names  []string // in the order of the entries
	byName map[string]*Root
	done   map[string]bool
}

// visit sets the Layer and the Needs of a root. trail names the roots that led to it.
func (g dependencyGraph) visit(r *Root, trail []string) error {
	if g.done[r.Name] {
		return nil
	}
	if at := slices.Index(trail, r.Name); at >= 0 {
		circle := strings.Join(trail[at:], " → ") + " → " + r.Name
		return fmt.Errorf("the roots depend on each other in a circle: %s. Remove one `depends-on`", prose.Code(circle))
	}
	for _, name := range r.DependsOn {
		needed := g.byName[name]
		if needed == nil {
			return fmt.Errorf("%s depends on %s, which is not a root.%s",
				prose.Code(r.Name), prose.Code(name), hintFor(name, g.names))
		}
		if err := g.visit(needed, append(trail, r.Name)); err != nil {
			return err
		}
		r.Layer = max(r.Layer, needed.Layer+1)
		r.Needs = slices.Concat(r.Needs, needed.Needs, []string{needed.Name})
		slices.Sort(r.Needs)
		r.Needs = slices.Compact(r.Needs)
	}
	g.done[r.Name] = true
	return nil
}

// Sort puts each root after those that it depends on.
func Sort(roots []Root) {
	slices.SortStableFunc(roots, func(a, b Root) int { return a.Layer - b.Layer })
}
