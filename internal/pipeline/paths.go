package pipeline

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
)

// abs resolves a path from the inputs.
func (s *session) abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.Dir, path)
}

// relative spells a path as seen from dir, with slashes.
func relative(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// inWorkspace spells a path for an output or an annotation.
func (s *session) inWorkspace(path string) string {
	return relative(cmp.Or(s.Workflow.Workspace, s.Dir), s.abs(path))
}

func (s *session) relativeAll(paths []string) []string {
	clean := make([]string, len(paths))
	for i, path := range paths {
		clean[i] = relative(s.Dir, s.abs(path))
	}
	return clean
}

// cacheDir holds downloads: for the job in a workflow, and for good elsewhere.
func (s *session) cacheDir() string {
	switch home, xdg := s.variable("HOME"), s.variable("XDG_CACHE_HOME"); {
	case s.Workflow.Temp != "" && isDir(s.Workflow.Temp):
		return filepath.Join(s.Workflow.Temp, "tfwarden")
	case xdg != "":
		return filepath.Join(xdg, "tfwarden")
	case home != "":
		return filepath.Join(home, ".cache", "tfwarden")
	}
	return s.temp
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// hostFS is os.DirFS for paths that may lead out of the directory, as a root or
// a module given on the command line may.
type hostFS struct{ *session }

func (h hostFS) Open(name string) (fs.File, error)      { return os.Open(h.abs(name)) }
func (h hostFS) ReadLink(name string) (string, error)   { return os.Readlink(h.abs(name)) }
func (h hostFS) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(h.abs(name)) }
