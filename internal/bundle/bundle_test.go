package bundle

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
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

func TestFilesStayInTheirDirs(t *testing.T) {
	top := t.TempDir()
	dirs := Dirs{Dir: filepath.Join(top, "root"), Modules: []string{".", "../module"}, DataDir: filepath.Join(top, "root/.terraform")}
	testkit.Write(t, filepath.Join(top, "root/main.tf"), "x")
	testkit.Write(t, filepath.Join(top, "module/main.tf"), "x")
	before, err := dirs.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{
		"root/a.zip", "module/b.zip", "root/.terraform/modules/m/c.zip",
		"root/.terraform/providers/p", "root/terraform.tfstate", "other/d",
	} {
		testkit.Write(t, filepath.Join(top, name), name)
	}
	made, err := dirs.MadeSince(before)
	var names []string
	for _, file := range made {
		names = append(names, string(file.Data))
	}
	if diff := cmp.Diff([]string{"module/b.zip", "root/.terraform/modules/m/c.zip", "root/a.zip"}, names); err != nil || diff != "" {
		t.Fatal(err, diff)
	}

	if err := os.Symlink("../other", filepath.Join(top, "root/link")); err != nil {
		t.Fatal(err)
	}
	for _, file := range []File{{Module: "../other", Path: "new"}, {Module: ".", Path: "link/new"}} {
		restoreErr := dirs.Restore([]File{file})
		_, statErr := os.Stat(filepath.Join(top, "other/new"))
		if restoreErr == nil || statErr == nil {
			t.Errorf("%v was written", file)
		}
	}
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
			if len(root.Made) > 0 && !filepath.IsLocal(root.Made[0].Path) {
				t.Errorf("%q leaves the root", root.Made[0].Path)
			}
		}
	})
}
