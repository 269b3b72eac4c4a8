package planner

import (
	"path/filepath"
	"testing"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

func TestNoTwoRootsShareADataDir(t *testing.T) {
	own := "env-" + review.ID("app")
	for name, c := range map[string]struct {
		shared, prepared bool
		given, want      string
	}{
		"a root of its own":            {false, false, "", ""},
		"one of a directory's":         {true, false, "", filepath.Join(".terraform", own)},
		"an absolute folder, prepared": {false, true, "/data", ""},
		"the same, not prepared":       {false, false, "/data", filepath.Join("/data", own)},
		"a relative one":               {false, false, "data", ""},
	} {
		root := roots.New(config.Root{Path: "app"})
		root.Shared = c.shared
		if got := dataDir(root, c.given, c.prepared); got != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestOnlyALocalStateIsLocatedByItsRoot(t *testing.T) {
	for backendType, differs := range map[string]bool{"local": true, "s3": false} {
		backend := terraform.Backend{Type: backendType, Location: []string{"type=" + backendType}}
		if got := locationID(backend, "a") != locationID(backend, "b"); got != differs {
			t.Errorf("%s: the locations differ: %t", backendType, got)
		}
	}
}
