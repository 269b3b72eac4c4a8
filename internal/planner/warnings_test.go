package planner

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-version"

	"github.com/tfwarden/tfwarden/internal/terraform"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// s3 returns the backend that init records for these settings.
func s3(t *testing.T, settings string) terraform.Backend {
	t.Helper()
	dir := t.TempDir()
	testkit.Write(t, filepath.Join(dir, ".terraform/terraform.tfstate"), `{"backend":{"type":"s3","config":{"bucket":"b",`+settings+`}}}`)
	binary := terraform.Binary{Path: "unused", Name: terraform.Tofu, Version: version.Must(version.NewVersion("1.11.0"))}
	runner, err := terraform.NewRunner(binary, terraform.Settings{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	backend, err := runner.Backend()
	if err != nil {
		t.Fatal(err)
	}
	return backend
}

func TestAnS3BackendShouldLockAndEncrypt(t *testing.T) {
	got := setupWarnings(s3(t, `"encrypt":null,"use_lockfile":false`), true, false)
	if len(got) != 2 || !strings.Contains(got[0], "use_lockfile") || !strings.Contains(got[1], "encrypt") {
		t.Errorf("got %q", got)
	}
	if got := setupWarnings(s3(t, `"encrypt":true,"dynamodb_table":"locks"`), true, false); len(got) > 0 {
		t.Errorf("got %q", got)
	}
}

func TestTheStateLocationHasNoCredentials(t *testing.T) {
	reader := s3(t, `"key":"prod","access_key":"a","assume_role":{"role_arn":"read"}`).Location
	writer := s3(t, `"key":"prod","access_key":"b","assume_role":{"role_arn":"write"}`).Location
	if !slices.Equal(reader, writer) || slices.Equal(reader, s3(t, `"key":"test"`).Location) {
		t.Errorf("got %q and %q", reader, writer)
	}
}
