package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// file is a policy or a data file.
type file struct {
	name    string   // as the user would spell it
	real    string   // absolute, with links resolved
	folders []string // between the listed path and the file
	content []byte   // in UTF-8, without a byte order mark
}

// finder collects the files of one kind under a path. It follows links, since a
// linked folder that was passed over would be a policy that silently never runs.
type finder struct {
	input      string // the input that lists the path
	extensions []string
	files      []file
}

// findFiles returns the files with these extensions at or under path. There is at least one.
func findFiles(dir, path, input string, extensions ...string) ([]file, error) {
	f := finder{input: input, extensions: extensions}
	if err := f.visit(filepath.Clean(path), workdir.Resolve(dir, path), nil, nil); err != nil {
		return nil, err
	}
	if len(f.files) == 0 {
		return nil, fmt.Errorf("no %s file at %s. Add one, or correct %s",
			prose.Codes(extensions, len(extensions)), prose.Code(path), prose.Code(input))
	}
	return f.files, nil
}

// visit takes the names that lead to path from the listed one, and the real folders on that way.
func (f *finder) visit(name, path string, trail, above []string) error {
	wanted := slices.Contains(f.extensions, filepath.Ext(name))
	resolved, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) && len(trail) > 0 && !wanted {
		return nil // an unrelated link that leads nowhere
	}
	if err != nil {
		return f.unreadable(name, err)
	}
	info, err := os.Stat(resolved)
	if err != nil {
		return f.unreadable(name, err)
	}
	switch {
	case info.IsDir() && !slices.Contains(above, resolved):
		return f.visitFolder(name, resolved, trail, append(above, resolved))
	case info.Mode().IsRegular() && wanted:
		return f.readFile(name, resolved, trail)
	}
	return nil
}

func (f *finder) visitFolder(name, resolved string, trail, above []string) error {
	entries, err := os.ReadDir(resolved)
	if err != nil {
		return f.unreadable(name, err)
	}
	for _, entry := range entries {
		child := entry.Name()
		childTrail := append(slices.Clip(trail), child)
		if err := f.visit(filepath.Join(name, child), filepath.Join(resolved, child), childTrail, above); err != nil {
			return err
		}
	}
	return nil
}

func (f *finder) readFile(name, resolved string, trail []string) error {
	content, err := os.ReadFile(resolved)
	if err != nil {
		return f.unreadable(name, err)
	}
	content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return f.unreadable(name, err)
	}
	folders := trail[:max(0, len(trail)-1)]
	f.files = append(f.files, file{name: name, real: resolved, folders: folders, content: content})
	return nil
}

func (f *finder) unreadable(name string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the path %s does not exist. Check it out, or correct %s", prose.Code(name), prose.Code(f.input))
	}
	return fmt.Errorf("cannot read %s: %w. Make it readable, or correct %s", prose.Code(name), workdir.Cause(err), prose.Code(f.input))
}
