package bundle

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

var errLeavesRoot = errors.New("it holds a path that leaves its root")

// Dirs are where planning may make files that an apply needs, such as the zip of
// an archive_file: the root, and the local modules that it calls.
type Dirs struct {
	Dir     string   // the root, as an absolute path
	Modules []string // as seen from Dir; "." among them
	DataDir string   // absolute; only its modules count
}

// Snapshot is the state of the files in Dirs.
type Snapshot map[place]stamp

type (
	place struct{ module, path string }
	stamp struct {
		size    int64
		changed time.Time
	}
)

// Snapshot notes the regular files.
func (d Dirs) Snapshot() (Snapshot, error) {
	s := Snapshot{}
	for _, module := range d.Modules {
		top := filepath.Join(d.Dir, module)
		err := fs.WalkDir(os.DirFS(top), ".", func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil || d.excludes(filepath.Join(top, path)):
				if entry != nil && entry.IsDir() {
					return fs.SkipDir
				}
			case entry.Type().IsRegular():
				if info, err := entry.Info(); err == nil {
					s[place{module, path}] = stamp{info.Size(), info.ModTime()}
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

// excludes leaves out git, states, and what init brings back by itself.
func (d Dirs) excludes(path string) bool {
	switch name := filepath.Base(path); {
	case path == d.Dir || strings.HasPrefix(d.DataDir+"/", path+"/"):
		return false
	case filepath.Dir(path) == d.DataDir || filepath.Dir(path) == filepath.Dir(d.DataDir) && filepath.Base(filepath.Dir(path)) == ".terraform":
		return path != filepath.Join(d.DataDir, "modules")
	default:
		return name == ".git" || strings.HasPrefix(name, ".terraform") || strings.Contains(name, ".tfstate")
	}
}

// MadeSince reads the files that are new or changed since the snapshot.
func (d Dirs) MadeSince(before Snapshot) ([]File, error) {
	now, err := d.Snapshot()
	if err != nil {
		return nil, err
	}
	var made []File
	for _, at := range slices.SortedFunc(maps.Keys(now), func(p, q place) int { return strings.Compare(p.module+p.path, q.module+q.path) }) {
		if old, ok := before[at]; ok && old.size == now[at].size && old.changed.Equal(now[at].changed) {
			continue
		}
		path := filepath.Join(d.Dir, at.module, at.path)
		data, err := os.ReadFile(path)
		info, statErr := os.Stat(path)
		if err := errors.Join(err, statErr); errors.Is(err, fs.ErrNotExist) {
			continue // another root's plan had it only for a moment
		} else if err != nil {
			return nil, err
		}
		made = append(made, File{Module: at.module, Path: at.path, Mode: info.Mode().Perm(), Data: data})
	}
	return made, nil
}

// Check refuses files that lie outside the directories.
func (d Dirs) Check(files []File) error {
	if slices.ContainsFunc(files, func(f File) bool { return !slices.Contains(d.Modules, f.Module) || !filepath.IsLocal(f.Path) }) {
		return errLeavesRoot
	}
	return nil
}

// Restore writes the files. No symbolic link can lead one out of its folder.
func (d Dirs) Restore(files []File) error {
	if err := d.Check(files); err != nil {
		return err
	}
	for _, file := range files {
		dir, err := os.OpenRoot(filepath.Join(d.Dir, file.Module))
		if err != nil {
			return err
		}
		err = errors.Join(dir.MkdirAll(filepath.Dir(file.Path), 0o755), dir.WriteFile(file.Path, file.Data, file.Mode.Perm()), dir.Close())
		if err != nil {
			return err
		}
	}
	return nil
}
