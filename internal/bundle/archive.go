package bundle

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
)

type manifest struct {
	Version int    `json:"version"`
	Roots   []Root `json:"roots"`
}

// files lists the files in the order of their entries in the archive.
func (m *manifest) files() []*File {
	var files []*File
	for i := range m.Roots {
		root := &m.Roots[i]
		files = append(files, &root.Plan, &root.LockFile)
		for j := range root.Made {
			files = append(files, &root.Made[j])
		}
	}
	return files
}

// pack returns the gzipped tar of the roots.
func pack(roots []Root) ([]byte, error) {
	m := manifest{Version: version, Roots: roots}
	index, err := json.Marshal(m)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	if err := writeEntry(archive, "manifest.json", index); err != nil {
		return nil, err
	}
	for i, file := range m.files() {
		if err := writeEntry(archive, strconv.Itoa(i), file.Data); err != nil {
			return nil, err
		}
	}
	if err := archive.Close(); err != nil {
		return nil, err
	}
	if err := zipped.Close(); err != nil {
		return nil, err
	}
	return packed.Bytes(), nil
}

func writeEntry(archive *tar.Writer, name string, data []byte) error {
	if err := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o600, Size: int64(len(data))}); err != nil {
		return err
	}
	_, err := archive.Write(data)
	return err
}

func unpack(packed []byte) ([]Root, error) {
	zipped, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, errors.New("it is sealed, but is not a plan")
	}
	archive := tar.NewReader(io.LimitReader(zipped, MaxBytes))
	index, err := readEntry(archive)
	if err != nil {
		return nil, errDamaged
	}
	var m manifest
	if err := json.Unmarshal(index, &m); err != nil {
		return nil, errDamaged
	}
	if m.Version != version {
		return nil, fmt.Errorf("its version is %d and this tfwarden reads %d", m.Version, version)
	}
	for _, file := range m.files() {
		file.Data, err = readEntry(archive)
		if err != nil {
			return nil, errDamaged
		}
	}
	for _, root := range m.Roots {
		for _, file := range root.Made {
			if !filepath.IsLocal(file.Path) {
				return nil, errLeavesRoot
			}
		}
	}
	return m.Roots, nil
}

func readEntry(archive *tar.Reader) ([]byte, error) {
	if _, err := archive.Next(); err != nil {
		return nil, err
	}
	return io.ReadAll(archive)
}
