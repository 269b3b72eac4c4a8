package plan

import (
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/value"
)

// WithMirrors returns a path, and the same place in each attribute that repeats it.
func WithMirrors(path value.Path) []value.Path {
	paths := []value.Path{path}
	for mirror, source := range result.Mirrors {
		if len(path) > 0 && path[0].Key == source {
			paths = append(paths, append(value.Path{value.Key(mirror)}, path[1:]...))
		}
	}
	return paths
}
