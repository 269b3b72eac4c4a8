// Package testkit is what tests in several packages share: fixtures, golden
// files and the pinned tools.
package testkit

import (
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite golden files")

// Path returns the absolute path of a file in the repository.
func Path(name string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..", name)
}

// Tool returns the path of a pinned tool. A missing one fails the test.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path := Path(".tools/bin/" + name)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%s is not installed; run the tests with `make test`: %v", name, err)
	}
	return path
}

// Read returns a file's content.
func Read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Write writes a file and the folders above it.
func Write(t testing.TB, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// Golden compares got with a file, or with -update rewrites the file.
func Golden(t testing.TB, path, got string) {
	t.Helper()
	if *update {
		Write(t, path, got)
	}
	if diff := cmp.Diff(Read(t, path), got); diff != "" {
		t.Errorf("%s differs; if that is intended, run this test with -update (-want +got):\n%s", path, diff)
	}
}

// NoWait is a pace for httpx that retries at once.
func NoWait(time.Duration) time.Duration { return 0 }
