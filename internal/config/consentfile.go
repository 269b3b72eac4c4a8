package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
)

// consentFolder is beside the config. Each pull request has its own file there, so that two never conflict.
const consentFolder = ".tfwarden/allow"

// ConsentFile is a file in the folder for consent.
type ConsentFile struct {
	Name    string // from the run's directory
	Content []byte
	Allow   []Allow
}

type consentDocument struct {
	Allow []Allow `yaml:"allow"`
}

// ParseConsent reads the entries of a consent file.
func ParseConsent(data []byte) ([]Allow, error) {
	document, err := parseAs[consentDocument](data)
	if err != nil {
		return nil, err
	}
	return document.Allow, nil
}

// ConsentFolder is where the consent files are, from the run's directory.
func (f File) ConsentFolder() string { return path.Join(path.Dir(f.Name), consentFolder) }

// ConsentFileOf names the file for a pull request's consent, from the run's directory.
func (f File) ConsentFileOf(pullRequest int) string {
	return path.Join(f.ConsentFolder(), strconv.Itoa(pullRequest)+".yml")
}

// withConsentFiles adds the entries of the files in the folder to the config's own.
func (f File) withConsentFiles(files Reader) (File, error) {
	folder := f.ConsentFolder()
	entries, err := files.List(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return File{}, fmt.Errorf("read %s: %w. It must be a folder", prose.Code(folder), err)
	}
	for _, entry := range entries {
		if entry.IsDir() || !isConsentFile(entry.Name()) {
			continue
		}
		file, err := readConsentFile(files, path.Join(folder, entry.Name()))
		if err != nil {
			return File{}, err
		}
		f.ConsentFiles = append(f.ConsentFiles, file)
		f.Allow = append(f.Allow, file.Allow...)
	}
	return f, nil
}

// isConsentFile leaves out what keeps or explains the folder. Any other name counts, so that a wrong ending loses no consent.
func isConsentFile(name string) bool {
	isForPeople := strings.EqualFold(path.Ext(name), ".md") || name == "README" || name == "CODEOWNERS"
	return !isForPeople && !strings.HasPrefix(name, ".")
}

func readConsentFile(files Reader, name string) (ConsentFile, error) {
	content, err := files.Read(name)
	if err != nil {
		return ConsentFile{}, fmt.Errorf("read %s: %w", prose.Code(name), err)
	}
	allow, err := ParseConsent(content)
	if err != nil {
		return ConsentFile{}, fmt.Errorf("read %s: %w", prose.Code(name), err)
	}
	return ConsentFile{Name: name, Content: content, Allow: allow}, nil
}
