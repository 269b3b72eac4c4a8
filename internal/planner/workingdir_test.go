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
		shared, several bool
		given, want     string
	}{
		"a root of its own":               {false, true, "", ""},
		"one of a directory's":            {true, false, "", filepath.Join(".terraform", own)},
		"an absolute folder for one root": {false, false, "/data", ""},
		"the same for several":            {false, true, "/data", filepath.Join("/data", own)},
		"a relative one for several":      {false, true, "data", ""},
	} {
		root := roots.New(config.Root{Path: "app"})
		root.Shared = c.shared
		if got := dataDir(root, c.given, c.several); got != c.want {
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
