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
type Snapshot map[location]stamp

// location is a path within a module's folder.
type location struct{ module, path string }

func compareLocations(a, b location) int { return strings.Compare(a.module+a.path, b.module+b.path) }

// stamp differs once a file has been written to.
type stamp struct {
	size     int64
	modified time.Time
}

func (s stamp) equal(other stamp) bool {
	return s.size == other.size && s.modified.Equal(other.modified)
}

// Snapshot notes the regular files.
func (d Dirs) Snapshot() (Snapshot, error) {
	s := Snapshot{}
	for _, module := range d.Modules {
		if err := d.addModule(s, module); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// addModule notes one module's files in s. It passes over what it cannot read.
func (d Dirs) addModule(s Snapshot, module string) error {
	top := filepath.Join(d.Dir, module)
	return fs.WalkDir(os.DirFS(top), ".", func(path string, entry fs.DirEntry, err error) error {
		skip := err != nil || d.excludes(filepath.Join(top, path))
		if skip && entry != nil && entry.IsDir() {
			return fs.SkipDir
		}
		if skip || !entry.Type().IsRegular() {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			s[location{module: module, path: path}] = stamp{size: info.Size(), modified: info.ModTime()}
		}
		return nil
	})
}

// excludes leaves out git, states, and what init brings back by itself.
func (d Dirs) excludes(path string) bool {
	leadsToDataDir := strings.HasPrefix(d.DataDir+"/", path+"/")
	if path == d.Dir || leadsToDataDir {
		return false
	}
	parent := filepath.Dir(path)
	// DataDir may be one of several within .terraform.
	besideDataDir := parent == filepath.Dir(d.DataDir) && filepath.Base(parent) == ".terraform"
	if parent == d.DataDir || besideDataDir {
		return path != filepath.Join(d.DataDir, "modules")
	}
	name := filepath.Base(path)
	return name == ".git" || strings.HasPrefix(name, ".terraform") || strings.Contains(name, ".tfstate")
}

// MadeSince reads the files that are new or changed since the snapshot.
func (d Dirs) MadeSince(before Snapshot) ([]File, error) {
	now, err := d.Snapshot()
	if err != nil {
		return nil, err
	}
	var made []File
	for _, at := range slices.SortedFunc(maps.Keys(now), compareLocations) {
		if old, existed := before[at]; existed && old.equal(now[at]) {
			continue
		}
		file, err := d.readFile(at)
		if errors.Is(err, fs.ErrNotExist) {
			continue // another root's plan had it only for a moment
		}
		if err != nil {
			return nil, err
		}
		made = append(made, file)
	}
	return made, nil
}

func (d Dirs) readFile(at location) (File, error) {
	path := filepath.Join(d.Dir, at.module, at.path)
	data, err := os.ReadFile(path)
	if err != nil {
		return File{}, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return File{}, err
	}
	return File{Module: at.module, Path: at.path, Mode: info.Mode().Perm(), Data: data}, nil
}

// Check refuses files that lie outside the directories.
func (d Dirs) Check(files []File) error {
	for _, file := range files {
		if !slices.Contains(d.Modules, file.Module) || !filepath.IsLocal(file.Path) {
			return errLeavesRoot
		}
	}
	return nil
}

// Restore writes the files. No symbolic link can lead one out of its folder.
func (d Dirs) Restore(files []File) error {
	if err := d.Check(files); err != nil {
		return err
	}
	for _, file := range files {
		if err := d.writeFile(file); err != nil {
			return err
		}
	}
	return nil
}

func (d Dirs) writeFile(file File) error {
	dir, err := os.OpenRoot(filepath.Join(d.Dir, file.Module))
	if err != nil {
		return err
	}
	defer dir.Close()
	if err := dir.MkdirAll(filepath.Dir(file.Path), 0o755); err != nil {
		return err
	}
	return dir.WriteFile(file.Path, file.Data, file.Mode.Perm())
}
