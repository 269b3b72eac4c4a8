package roots

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfwarden/tfwarden/internal/config"
)

// Listing is the entries of a config's `roots`, told apart by how they name their directories.
type Listing struct {
	paths []config.Root // each is a root, whatever the search finds
	globs []config.Root // they apply to what the search finds
}

// Listing reads a path as a glob only beside `discover`, and only if no module has that very name.
func (d Discovery) Listing(c *config.Config) Listing {
	var listing Listing
	for _, entry := range c.Roots {
		entry.Path = path.Clean(entry.Path)
		if c.Discover != nil && config.IsGlob(entry.Path) && d.tree.Module(entry.Path).Files == 0 {
			listing.globs = append(listing.globs, entry)
		} else {
			listing.paths = append(listing.paths, entry)
		}
	}
	return listing
}

// Paths returns the directories that have an entry of their own.
func (l Listing) Paths() []string { return pathsIn(l.paths) }

// Globs returns the patterns of the other entries.
func (l Listing) Globs() []string { return pathsIn(l.globs) }

func pathsIn(entries []config.Root) []string {
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = entry.Path
	}
	return paths
}

// Expand returns one entry for each root: the listed ones in their order, and then the others in the found directories.
func (l Listing) Expand(found []string) []config.Root {
	globs := l.Globs()
	matched := map[string]bool{}
	for _, dir := range found {
		matched[dir] = MatchesAny(globs, dir)
	}
	var all []config.Root
	done := map[string]bool{}
	addWhole := func(dir string) {
		if !done[dir] {
			all = append(all, l.rootsIn(dir)...)
		}
		done[dir] = true
	}
	for _, entry := range l.paths {
		if matched[entry.Path] {
			addWhole(entry.Path)
			continue
		}
		all = append(all, inEachWorkspace(entry)...)
		done[entry.Path] = true
	}
	for _, dir := range found {
		addWhole(dir)
	}
	resolveDependencies(all, matched)
	return all
}

// MatchesAny reports whether one of the globs matches a directory.
func MatchesAny(globs []string, dir string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, dir) })
}

// rootsIn joins the entries that match a directory. Each environment that one of them
// chooses is a root, and an entry that chooses none adds to the roots that the globs make.
func (l Listing) rootsIn(dir string) []config.Root {
	var (
		made   []config.Root
		common config.Root
	)
	for _, entry := range l.globs {
		switch {
		case !doublestar.MatchUnvalidated(entry.Path, dir):
		case choosesEnvironment(entry) || entry.Name != "":
			entry.Path = dir
			made = joined(made, inEachWorkspace(entry))
		default:
			common = refined(common, entry)
		}
	}
	var own []config.Root
	for _, entry := range l.paths {
		switch {
		case entry.Path != dir:
		case len(made) > 0 && !choosesEnvironment(entry):
			for i := range made {
				made[i] = refined(made[i], inWorkspace(entry, made[i].Workspace))
			}
		default:
			own = append(own, inEachWorkspace(entry)...)
		}
	}
	all := joined(made, own)
	if len(all) == 0 {
		all = []config.Root{{Path: dir}}
	}
	for i := range all {
		all[i] = withDefaults(all[i], common)
	}
	return all
}

func choosesEnvironment(entry config.Root) bool {
	return entry.Workspace != "" || len(entry.Workspaces)+len(entry.VarFiles)+len(entry.BackendConfig) > 0
}

// joined lets each of more refine the root in made that has its environment, or else stand beside them.
func joined(made, more []config.Root) []config.Root {
	all := slices.Clone(made)
	for _, entry := range more {
		i := slices.IndexFunc(made, func(other config.Root) bool { return New(other).SameEnvironment(New(entry)) })
		if i < 0 {
			all = append(all, entry)
		} else {
			all[i] = refined(all[i], entry)
		}
	}
	return all
}

// refined adds an entry's settings to a root. Where only one value can hold, it is the entry's.
func refined(root, entry config.Root) config.Root {
	root.Name = cmp.Or(entry.Name, root.Name)
	root.DependsOn = withMissing(root.DependsOn, entry.DependsOn)
	root.Watch = withMissing(root.Watch, entry.Watch)
	if len(entry.ExpectIdentity) > 0 {
		root.ExpectIdentity = entry.ExpectIdentity
	}
	if len(entry.Matrix) > 0 {
		matrix := map[string]string{}
		maps.Copy(matrix, root.Matrix)
		maps.Copy(matrix, entry.Matrix)
		root.Matrix = matrix
	}
	return root
}

// withDefaults is refined, but the root's own values hold.
func withDefaults(root, defaults config.Root) config.Root {
	defaults.Path = root.Path
	defaults.Workspace = root.Workspace
	defaults.VarFiles = root.VarFiles
	defaults.BackendConfig = root.BackendConfig
	return refined(defaults, root)
}

func inEachWorkspace(entry config.Root) []config.Root {
	if len(entry.Workspaces) == 0 {
		return []config.Root{entry}
	}
	var all []config.Root
	for _, workspace := range entry.Workspaces {
		all = append(all, inWorkspace(entry, workspace))
	}
	return all
}

func inWorkspace(entry config.Root, workspace string) config.Root {
	entry.Workspaces = nil
	entry.Workspace = workspace
	if entry.Name != "" && workspace != "" {
		entry.Name += ":" + workspace
	}
	return entry
}

// resolveDependencies lets `network` stand for `network:prod` in the workspace prod. In the
// directories that a glob has matched it also frees a root of depending on itself.
func resolveDependencies(entries []config.Root, matched map[string]bool) {
	exists := map[string]bool{}
	for _, entry := range entries {
		exists[New(entry).Name] = true
	}
	for i, entry := range entries {
		var names []string
		for _, name := range entry.DependsOn {
			if inSame := name + ":" + entry.Workspace; !exists[name] && exists[inSame] {
				name = inSame
			}
			if name != New(entry).Name || !matched[entry.Path] {
				names = append(names, name)
			}
		}
		entries[i].DependsOn = names
	}
}
