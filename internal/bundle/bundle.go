// Package bundle seals saved plans into one encrypted, authenticated file that
// can travel as an ordinary artifact.
//
// The file is age with the plan-key as passphrase, around a gzipped tar. Its
// first entry is manifest.json; the others are the contents of the files that
// the manifest lists, in that order.
package bundle

import (
	"bytes"
	"errors"
	"io"
	"io/fs"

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

// Seal returns the bundle of the roots.
func Seal(roots []Root, key review.Key) ([]byte, error) {
	packed, err := pack(roots)
	if err != nil {
		return nil, err
	}
	return Encrypt(packed, key)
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
	if _, err := w.Write(data); err != nil {
		return nil, err
	}
	if err := w.Close(); err != nil {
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
	}
	if err != nil {
		return nil, errors.New("it is not a sealed plan, or is damaged")
	}
	packed, err := io.ReadAll(plain)
	if err != nil {
		return nil, errDamaged
	}
	return unpack(packed)
}
