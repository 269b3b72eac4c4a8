package plan

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// BenchmarkRead reads from a file, so that the size of each read counts too.
func BenchmarkRead(b *testing.B) {
	content := testkit.Scaled(b, "aws-destructive.terraform", 10000)
	path := filepath.Join(b.TempDir(), "plan.json")
	testkit.Write(b, path, string(content))
	b.SetBytes(int64(len(content)))
	b.ReportAllocs()
	for b.Loop() {
		file, err := os.Open(path)
		if err != nil {
			b.Fatal(err)
		}
		_, err = Read(file, nil)
		file.Close()
		if err != nil {
			b.Fatal(err)
		}
	}
}
