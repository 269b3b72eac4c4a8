package preview

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// mirror has, below top, the same paths as the file system. Only the folders that were opened are its own: all else is links.
type mirror struct{ top string }

// open makes a folder the mirror's own, and those above it, and returns its place there.
func (m mirror) open(dir string) (string, error) {
	dir, err := filepath.EvalSymlinks(dir) // the tool goes by real paths too
	if err != nil {
		return "", err
	}
	place := filepath.Join(m.top, dir)
	if parent := filepath.Dir(dir); parent != dir {
		if _, err := m.open(parent); err != nil {
			return "", err
		}
	}
	if info, err := os.Lstat(place); err == nil && info.IsDir() {
		return place, nil
	}
	_ = os.Remove(place) // the link, if there is one
	if err := os.Mkdir(place, 0o700); err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(dir) // a folder far above the checkout may not be listed
	for _, entry := range entries {
		if err := os.Symlink(filepath.Join(dir, entry.Name()), filepath.Join(place, entry.Name())); err != nil {
			return "", err
		}
	}
	return place, nil
}

// write gives the mirror its own version of a file.
func (m mirror) write(name string, content []byte) error {
	dir, err := m.open(filepath.Dir(name))
	if err != nil {
		return err
	}
	place := filepath.Join(dir, filepath.Base(name))
	if err := os.Remove(place); err != nil && !os.IsNotExist(err) { // never write through the link
		return err
	}
	return os.WriteFile(place, content, 0o600)
}

// detach lets a file be written in the mirror alone. One that exists is copied.
func (m mirror) detach(name string) error {
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
		content, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		return m.write(name, content)
	}
	_, err := m.open(filepath.Dir(name))
	if errors.Is(err, fs.ErrNotExist) { // the tool will make the folder
		return m.detach(filepath.Dir(name))
	}
	return err
}
