// Package bundle seals saved plans into one encrypted, authenticated file that
// can travel as an ordinary artifact.
//
// The file is age with the plan-key as passphrase, around a gzipped tar. Its
// first entry is manifest.json; the others are the contents of the files that
// the manifest lists, in that order.
package bundle

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"filippo.io/age"

	"github.com/tfwarden/tfwarden/internal/review"
)

const (
	version = 1
	// MaxBytes bounds a bundle, sealed or unpacked.
	MaxBytes = 2 << 30
	// workFactor can be low, since a key that could be guessed is refused.
	workFactor = 12
)

// Root is one root's saved plan with what it needs.
type Root struct {
	review.Sealed
	Plan     File   `json:"plan"`
	LockFile File   `json:"lock_file"` // as init left it; empty without providers
	Made     []File `json:"made,omitempty"`
}

// File is a file that planning made.
type File struct {
	Module string      `json:"module,omitzero"` // the root's folder, ".", or that of a local module, as seen from the root
	Path   string      `json:"path,omitzero"`   // within that folder
	Mode   fs.FileMode `json:"mode,omitzero"`
	Data   []byte      `json:"-"`
}

type manifest struct {
	Version int    `json:"version"`
	Roots   []Root `json:"roots"`
}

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

// Seal returns the bundle of the roots.
func Seal(roots []Root, key review.Key) ([]byte, error) {
	m := manifest{version, roots}
	index, err := json.Marshal(m)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	add := func(name string, data []byte) {
		err = errors.Join(err, archive.WriteHeader(&tar.Header{Name: name, Mode: 0o600, Size: int64(len(data))}))
		_, failed := archive.Write(data)
		err = errors.Join(err, failed)
	}
	add("manifest.json", index)
	for i, file := range m.files() {
		add(fmt.Sprint(i), file.Data)
	}
	if err := errors.Join(err, archive.Close(), zipped.Close()); err != nil {
		return nil, err
	}
	return Encrypt(packed.Bytes(), key)
}

// Encrypt seals any data so that `age --decrypt` opens it with the key.
func Encrypt(data []byte, key review.Key) ([]byte, error) {
	recipient, err := age.NewScryptRecipient(string(key))
	if err != nil {
		return nil, err
	}
	recipient.SetWorkFactor(workFactor)
	var sealed bytes.Buffer
	w, err := age.Encrypt(&sealed, recipient)
	if err != nil {
		return nil, err
	}
	_, err = w.Write(data)
	if err := errors.Join(err, w.Close()); err != nil {
		return nil, err
	}
	return sealed.Bytes(), nil
}

var errDamaged = errors.New("it is damaged or cut short")

// Open authenticates a whole bundle and unpacks it in memory.
func Open(sealed io.Reader, key review.Key) ([]Root, error) {
	identity, err := age.NewScryptIdentity(string(key))
	if err != nil {
		return nil, err
	}
	identity.SetMaxWorkFactor(workFactor + 4) // the header names it, before anything is authenticated
	plain, err := age.Decrypt(io.LimitReader(sealed, MaxBytes), identity)
	if _, wrongKey := errors.AsType[*age.NoIdentityMatchError](err); wrongKey {
		return nil, errors.New("it is sealed with another `plan-key`")
	} else if err != nil {
		return nil, errors.New("it is not a sealed plan, or is damaged")
	}
	packed, err := io.ReadAll(plain)
	if err != nil {
		return nil, errDamaged
	}
	return unpack(packed)
}

func unpack(packed []byte) ([]Root, error) {
	zipped, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, errors.New("it is sealed, but is not a plan")
	}
	archive := tar.NewReader(io.LimitReader(zipped, MaxBytes))
	next := func() ([]byte, error) {
		if _, err := archive.Next(); err != nil {
			return nil, err
		}
		return io.ReadAll(archive)
	}
	var m manifest
	if index, err := next(); err != nil || json.Unmarshal(index, &m) != nil {
		return nil, errDamaged
	}
	if m.Version != version {
		return nil, fmt.Errorf("its version is %d and this tfwarden reads %d", m.Version, version)
	}
	for _, file := range m.files() {
		if file.Data, err = next(); err != nil {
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
