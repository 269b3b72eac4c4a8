// Package workdir resolves the paths that a run is given, and reads and writes
// the files behind them.
package workdir

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
)

// Dir is the directory that a run works in.
type Dir struct {
	Path      string // absolute; paths in the inputs are relative to it
	Workspace string // the runner's; "" outside a workflow
}

// Abs resolves a path from the inputs.
func (d Dir) Abs(path string) string { return Resolve(d.Path, path) }

// Resolve returns where a path leads from dir.
func Resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Real follows the links in a path that exists, and only cleans any other.
func Real(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return filepath.Clean(path)
	}
	return resolved
}

// Clean spells paths from the inputs as git and the roots do: from Path, with slashes.
func (d Dir) Clean(paths ...string) []string {
	clean := make([]string, len(paths))
	for i, path := range paths {
		clean[i] = Relative(d.Path, d.Abs(path))
	}
	return clean
}

// FromPrefix respells a path from the top of a repository as seen from its folder prefix.
func FromPrefix(prefix, fromTop string) string { return Relative("/"+prefix, "/"+fromTop) }

// Top is the runner's workspace, or outside a workflow Path.
func (d Dir) Top() string { return cmp.Or(d.Workspace, d.Path) }

// Extent is the folder that holds all that a run may touch: the runner's workspace, or
// outside a workflow the repository around Path, or else Path. It stops short of the
// home folder, which some keep in git.
func (d Dir) Extent(home string) string {
	if d.Workspace != "" {
		return d.Workspace
	}
	for dir := d.Path; dir != filepath.Clean(home) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return d.Path
}

// FromTop spells a path for an output or an annotation.
func (d Dir) FromTop(path string) string { return Relative(d.Top(), d.Abs(path)) }

// FS is os.DirFS for paths that may lead out of the directory, as a root or a
// module given on the command line may.
func (d Dir) FS() fs.FS { return hostFS{d} }

type hostFS struct{ dir Dir }

func (h hostFS) Open(name string) (fs.File, error)      { return os.Open(h.dir.Abs(name)) }
func (h hostFS) ReadLink(name string) (string, error)   { return os.Readlink(h.dir.Abs(name)) }
func (h hostFS) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(h.dir.Abs(name)) }

// Relative spells a path as seen from dir, with slashes.
func Relative(dir, path string) string {
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}
