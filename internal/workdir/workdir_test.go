package workdir

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestPathsFromASubfolderOfTheWorkspace(t *testing.T) {
	dir := Dir{Path: "/repo/infra", Workspace: "/repo"}
	if got := dir.Clean("./prod/", "/repo/modules", "."); !slices.Equal(got, []string{"prod", "../modules", "."}) {
		t.Errorf("got %q", got)
	}
	if got := dir.FromTop("prod/main.tf"); got != "infra/prod/main.tf" {
		t.Errorf("got %q", got)
	}
}

func TestFilesMayLieOutsideTheDirectory(t *testing.T) {
	top := t.TempDir()
	file := filepath.Join(top, "modules", "db", "main.tf")
	if err := WriteFile(file, []byte("0123456789"), 0o644); err != nil {
		t.Fatal(err)
	}
	if data, err := fs.ReadFile(Dir{Path: filepath.Join(top, "infra")}.FS(), "../modules/db/main.tf"); len(data) != 10 {
		t.Errorf("got %q, %v", data, err)
	}
	if data, err := ReadAtMost(file, 3); string(data) != "0123" {
		t.Errorf("got %q, %v", data, err)
	}
	_, err := ReadAtMost(file+".missing", 3)
	if cause := Cause(err); !errors.Is(cause, fs.ErrNotExist) || strings.Contains(cause.Error(), top) {
		t.Errorf("got %v", cause)
	}
}

func TestHowFarARunReaches(t *testing.T) {
	top := t.TempDir()
	repository := filepath.Join(top, "repository")
	root := filepath.Join(repository, "infra")
	testkit.Write(t, filepath.Join(repository, ".git"), "gitdir: elsewhere")
	testkit.Equal(t, Dir{Path: root, Workspace: top}.Extent(""), top)
	testkit.Equal(t, Dir{Path: root}.Extent(top), repository)
	testkit.Equal(t, Dir{Path: root}.Extent(repository), root)
	testkit.Equal(t, Dir{Path: filepath.Join(top, "loose")}.Extent(top), filepath.Join(top, "loose"))
}
