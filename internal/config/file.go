package config

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/tfwarden/tfwarden/internal/prose"
)

// File is the checkout's config.
type File struct {
	*Config
	Name       string   // the file that was read, or the one to create
	Candidates []string // every name that it may have, here or in another commit
}

// Candidates are the files to look for, given the config input.
func Candidates(input string) []string {
	if input == Names[0] {
		return Names
	}
	return []string{input}
}

// Load reads the config that the input names. Only a file with another than the
// usual name must exist.
func Load(input string, read func(name string) ([]byte, error)) (File, error) {
	file := File{Config: &Config{}, Name: input, Candidates: Candidates(input)}
	optional := len(file.Candidates) > 1
	found := false
	for _, name := range file.Candidates {
		data, err := read(name)
		switch {
		case optional && errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
			return File{}, fmt.Errorf("read %s: %w. Check `config`", prose.Code(name), err)
		case found:
			return File{}, fmt.Errorf("both %s and %s exist. Keep one", prose.Code(file.Name), prose.Code(name))
		}
		file.Config, err = Parse(data)
		if err != nil {
			return File{}, fmt.Errorf("read %s: %w", prose.Code(name), err)
		}
		file.Name = name
		found = true
	}
	return file, nil
}
