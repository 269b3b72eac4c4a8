package roots

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/config"
)

// Search returns the directories that discovery finds under a config, sorted. One that is
// asked for by name is found even where it would be set aside.
func (d Discovery) Search(c *config.Config, asked []string) ([]string, error) {
	if !c.Discovers() {
		return nil, nil
	}
	globs := slices.Concat(d.Listing(c).Globs(), asked)
	dirs, err := d.tree.candidates()
	return slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return c.Excludes(dir) || d.IsAside(dir, globs) }), err
}

// ToCompare returns the roots that a config gives this tree, to be held against those of another
// version of it. Unless one of the two has `discover`, those are only the listed ones.
func (d Discovery) ToCompare(c, other *config.Config, asked []string) []Root {
	var found []string
	if c.Discover != nil || other.Discover != nil {
		found, _ = d.Search(c, asked) // what cannot be read is a root of neither
	}
	return Of(d.Listing(c).Expand(found))
}

// Of makes a Root of each entry, and leaves their order and their layers alone.
func Of(entries []config.Root) []Root {
	var all []Root
	for _, entry := range entries {
		all = append(all, New(entry))
	}
	return all
}
