package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
)

// Reader reads the checkout, by names from the run's directory.
type Reader struct {
	Read func(name string) ([]byte, error)
	List func(folder string) ([]fs.DirEntry, error)
}

// File is the checkout's config. Its Allow ends with the entries of the consent files.
type File struct {
	*Config
	ConsentFiles []ConsentFile

	Name       string   // the file that was read, or the one to create
	Candidates []string // every name that it may have, here or in another commit

	folder string // the top of the repository, from the run's directory
}

// Load reads the config that the input names. Only a file with another than the
// usual name must exist. Under the usual name it is looked for in the run's directory,
// and then in the checkout's folder, which is "." unless the job gave the checkout a path.
func Load(input, checkoutFolder string, files Reader) (File, error) {
	file, err := find(input, checkoutFolder, files.Read)
	if err != nil {
		return File{}, err
	}
	return file.withConsentFiles(files)
}

func find(input, checkoutFolder string, read func(name string) ([]byte, error)) (File, error) {
	if input != Names[0] {
		file, _, err := load(File{Candidates: []string{input}, folder: "."}, read)
		return file, err
	}
	file, found, err := load(File{Candidates: Names, folder: "."}, read)
	if found || err != nil || checkoutFolder == "." {
		return file, err
	}
	file, _, err = load(File{Candidates: inFolder(checkoutFolder, Names), folder: checkoutFolder}, read)
	return file, err
}

func load(file File, read func(name string) ([]byte, error)) (loaded File, found bool, err error) {
	file.Config = &Config{}
	file.Name = file.Candidates[0]
	optional := len(file.Candidates) > 1
	for _, name := range file.Candidates {
		data, err := read(name)
		switch {
		case optional && errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
			return File{}, false, fmt.Errorf("read %s: %w. Check `config`", prose.Code(name), err)
		case found:
			return File{}, false, fmt.Errorf("both %s and %s exist. Keep one", prose.Code(file.Name), prose.Code(name))
		}
		file.Config, err = file.ParseVersion(data)
		if err != nil {
			return File{}, false, fmt.Errorf("read %s: %w", prose.Code(name), err)
		}
		file.Name = name
		found = true
	}
	return file, found, nil
}

// ParseVersion parses the file as some commit has it. Its paths are from the run's directory.
func (f File) ParseVersion(data []byte) (*Config, error) {
	parsed, err := Parse(data)
	if err != nil || !f.isInFolder() {
		return parsed, err
	}
	if parsed.Discover != nil {
		parsed.Discover.Exclude = inFolder(f.folder, parsed.Discover.Exclude)
	}
	for i := range parsed.Roots {
		root := &parsed.Roots[i]
		root.Path = path.Join(f.folder, root.Path)
		root.Watch = inFolder(f.folder, root.Watch)
		for j, name := range root.DependsOn {
			if !slices.ContainsFunc(parsed.Roots, func(other Root) bool { return other.isNamed(name) }) {
				root.DependsOn[j] = path.Join(f.folder, name) // a default name starts with the path
			}
		}
	}
	return parsed, nil
}

// isNamed reports whether the entry's `name` is this one, with or without a workspace after it.
func (r *Root) isNamed(name string) bool {
	return r.Name != "" && (name == r.Name || strings.HasPrefix(name, r.Name+":"))
}

// NameInRepository is Name as someone who edits the file knows it.
func (f File) NameInRepository() string {
	if f.isInFolder() {
		return path.Base(f.Name)
	}
	return f.Name
}

func (f File) isInFolder() bool { return path.Clean(f.folder) != "." }

func inFolder(folder string, names []string) []string {
	var joined []string
	for _, name := range names {
		joined = append(joined, path.Join(folder, name))
	}
	return joined
}
