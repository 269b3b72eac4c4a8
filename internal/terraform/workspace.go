package terraform

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

const defaultWorkspace = "default"

// Workspace is the workspace that the tool works in.
func (r *Runner) Workspace() string {
	selected, _ := os.ReadFile(r.workspaceFile()) // none means the default
	return cmp.Or(strings.TrimSpace(string(selected)), defaultWorkspace)
}

// workspaceFile is where `workspace select` writes the name.
func (r *Runner) workspaceFile() string { return filepath.Join(r.DataDir(), "environment") }

// selectWorkspace writes the file that `workspace select` writes.
// terraform-exec drops TF_WORKSPACE without a word, and the command would cost
// another start of the tool and come too late for init.
func (r *Runner) selectWorkspace() error {
	want := r.settings.Workspace
	previous := r.Workspace()
	if want == "" || want == previous {
		return nil
	}
	if err := os.MkdirAll(r.DataDir(), 0o755); err != nil {
		return fmt.Errorf("select the workspace: %w", err)
	}
	file := r.workspaceFile()
	if err := os.WriteFile(file, []byte(want), 0o644); err != nil {
		return fmt.Errorf("select the workspace: %w", err)
	}
	r.restoreWorkspace = func() error { return restoreWorkspaceFile(file, previous) }
	return nil
}

func restoreWorkspaceFile(file, workspace string) error {
	if workspace != defaultWorkspace {
		return os.WriteFile(file, []byte(workspace), 0o644)
	}
	if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// checkWorkspace catches init falling back on the default workspace, without a
// word, when that is the only one.
func (r *Runner) checkWorkspace() error {
	want := r.settings.Workspace
	if want == "" || want == r.Workspace() {
		return nil
	}
	return result.Failf(result.ReasonInit, "The backend has no workspace %s. Check `workspace`, or create it with `%s workspace new`.",
		prose.Code(want), r.Binary.Name)
}
