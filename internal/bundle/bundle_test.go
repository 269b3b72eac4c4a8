package bundle

import (
	"bytes"
	"crypto/rand"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"filippo.io/age"
	"github.com/google/go-cmp/cmp"

	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

const testKey review.Key = "Yw3n0x+Qk1m8Zr5uT2vB7cJ4dF6gH9sL"

func sample(path string) []Root {
	return []Root{{
		Sealed: review.Sealed{Root: "prod", Passed: true}, Plan: File{Data: []byte("the plan's secret")}, LockFile: File{Data: []byte("lock")},
		Made: []File{{Module: ".", Path: path, Mode: 0o644, Data: []byte("zip")}},
	}}
}

func seal(t testing.TB, roots []Root) []byte {
	t.Helper()
	sealed, err := Seal(roots, testKey)
	if err != nil {
		t.Fatal(err)
	}
	return sealed
}

func TestOnlyTheWholeBundleOpens(t *testing.T) {
	sealed := seal(t, sample("build/fn.zip"))
	got, err := Open(bytes.NewReader(sealed), testKey)
	if diff := cmp.Diff(sample("build/fn.zip"), got); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
	flipped := bytes.Clone(sealed)
	flipped[len(flipped)-20] ^= 1
	state, _ := Encrypt([]byte("{}"), testKey)
	for want, data := range map[string][]byte{
		"is damaged or cut":    flipped,
		"cut short":            sealed[:len(sealed)-1],
		"not a sealed plan":    sealed[:40],
		"or is damaged":        nil,
		"damaged":              append(bytes.Clone(sealed), 0),
		"is not a plan":        state,
		"leaves its root":      seal(t, sample("../fn.zip")),
		"path that leaves its": seal(t, sample("/etc/fn.zip")),
	} {
		if _, err := Open(bytes.NewReader(data), testKey); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := Open(bytes.NewReader(sealed), testKey+"x"); err == nil || !strings.Contains(err.Error(), "another `plan-key`") {
		t.Errorf("got %v", err)
	}
}

func TestWhatRootsShareIsStoredOnce(t *testing.T) {
	zip := make([]byte, 1<<20)
	_, _ = rand.Read(zip)
	roots := slices.Concat(sample("fn.zip"), sample("fn.zip"), sample("other.zip"))
	for i := range roots {
		roots[i].Made[0].Data = zip
	}
	sealed := seal(t, roots)
	got, err := Open(bytes.NewReader(sealed), testKey)
	testkit.NoError(t, err)
	testkit.Equal(t, reflect.DeepEqual(got, roots), true)
	testkit.Equal(t, len(sealed)>>20, 1)
}

// FuzzUnpack starts behind the encryption, which nothing random gets past.
func FuzzUnpack(f *testing.F) {
	identity, _ := age.NewScryptIdentity(string(testKey))
	plain, err := age.Decrypt(bytes.NewReader(seal(f, sample("fn.zip"))), identity)
	if err != nil {
		f.Fatal(err)
	}
	packed, _ := io.ReadAll(plain)
	f.Add(packed)
	f.Fuzz(func(t *testing.T, data []byte) {
		roots, _ := unpack(data)
		for _, root := range roots {
			if len(root.Made) > 0 && !root.Made[0].isWellFormed() {
				t.Errorf("%q leaves the root", root.Made[0].Path)
			}
		}
	})
}
