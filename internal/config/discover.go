package config

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/tfwarden/tfwarden/internal/prose"
)

// Discover keeps the search for roots on beside the entries of `roots`.
type Discover struct {
	Exclude []string `yaml:"exclude" doc:"Folders or globs, from the top of the repository, in which no root is looked for."`
}

// Discovers reports whether roots are searched for, and not only listed.
func (c *Config) Discovers() bool { return c.Discover != nil || len(c.Roots) == 0 }

// Excludes reports whether the search leaves a directory out.
func (c *Config) Excludes(dir string) bool {
	if c.Discover == nil {
		return false
	}
	return slices.ContainsFunc(c.Discover.Exclude, func(glob string) bool {
		glob = path.Clean(glob)
		return dir == glob || strings.HasPrefix(dir, glob+"/") || doublestar.MatchUnvalidated(glob, dir)
	})
}

// IsGlob reports whether a path is a pattern.
func IsGlob(dir string) bool { return strings.ContainsAny(dir, "*?[{") }

func (d *Discover) validate() error {
	for _, glob := range d.Exclude {
		if err := checkGlob(glob, "exclude"); err != nil {
			return err
		}
	}
	return nil
}

// checkGlobs is for a file with `discover`. In any other a path is read literally.
func checkGlobs(document *yaml.Node) error {
	var file struct {
		Discover *Discover
		Roots    []yaml.Node
	}
	if err := document.Decode(&file); err != nil || file.Discover == nil {
		return err
	}
	for _, node := range file.Roots {
		var entry Root
		if err := node.Decode(&entry); err != nil {
			return err
		}
		if err := entry.validateGlob(); err != nil {
			return errorAt(&node, "%v", err)
		}
	}
	return nil
}

func (r *Root) validateGlob() error {
	switch {
	case !IsGlob(r.Path):
		return nil
	case r.Name != "" && strings.Contains(r.Path, "*"):
		return fmt.Errorf("%s can match several roots, so it takes no `name`. Name each in an entry with its own `path`", prose.Code(r.Path))
	}
	return checkGlob(r.Path, "path")
}

func (r *Root) validateWorkspaces() error {
	switch {
	case r.Workspaces == nil:
		return nil
	case r.Workspace != "":
		return errors.New("a root takes `workspace` or `workspaces`, not both")
	case len(r.Workspaces) == 0:
		return errors.New("`workspaces` is empty. Name some, or remove the key for the default workspace")
	}
	for i, name := range r.Workspaces {
		switch {
		case name == "" || strings.ContainsAny(name, ", \t\n*"):
			return fmt.Errorf("%s in `workspaces` is not one workspace's name. Write a list, such as `[dev, prod]`", prose.Code(name))
		case slices.Contains(r.Workspaces[:i], name):
			return fmt.Errorf("`workspaces` has %s twice. Remove one", prose.Code(name))
		}
	}
	return nil
}

// checkGlob also refuses the spellings that are valid, and would silently match no directory.
func checkGlob(glob, key string) error {
	what := prose.Code(glob) + " in " + prose.Code(key)
	switch {
	case strings.TrimSpace(glob) == "":
		return fmt.Errorf("%s has an empty item. Fill it in or remove it", prose.Code(key))
	case strings.HasPrefix(glob, "!"):
		return fmt.Errorf("%s starts with `!`, which negates nothing here. To keep a root that `exclude` matches, give it an entry in `roots`", what)
	case path.IsAbs(glob):
		return fmt.Errorf("%s starts with `/`. Write it from the top of the repository, without that", what)
	case hasBackslashAsSeparator(glob):
		return fmt.Errorf("%s has a backslash. Separate folders with `/`", what)
	case !doublestar.ValidatePattern(glob):
		return fmt.Errorf("%s is not a valid glob", what)
	}
	return nil
}

// hasBackslashAsSeparator allows for one that escapes a bracket or a brace.
func hasBackslashAsSeparator(glob string) bool {
	return strings.Contains(strings.NewReplacer(`\[`, "", `\]`, "", `\{`, "", `\}`, "").Replace(glob), `\`)
}
