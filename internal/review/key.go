package review

import (
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"hash"
)

// Key is the plan-key. The empty Key is none.
type Key string

// Check refuses a key that could be guessed: signatures are public, so it can
// be tried offline at full speed.
func (k Key) Check() error {
	distinct := map[rune]bool{}
	runs := map[Key]bool{}
	for i, r := range k {
		distinct[r] = true
		runs[k[i:min(i+4, len(k))]] = true
	}
	if len(k) < 32 || len(distinct) < 8 || len(runs) < 16 {
		return errors.New("it is too weak. It needs 32 or more random characters: make one with `openssl rand -base64 32`")
	}
	return nil
}

// Derive returns a key that serves only one purpose.
func (k Key) Derive(purpose string) []byte {
	mac := hmac.New(sha256.New, []byte(k))
	mac.Write([]byte("tfwarden v1 " + purpose))
	return mac.Sum(nil)
}

// hash is keyed if there is a key.
func (k Key) hash(purpose string) hash.Hash {
	if k == "" {
		return sha256.New()
	}
	return hmac.New(sha256.New, k.Derive(purpose))
}
