package planner

import (
	"os"
	"path/filepath"

	"github.com/tfwarden/tfwarden/internal/bundle"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// Rescue says how to keep a state that the tool could not store. That state is
// the only record of what was applied, and the runner is about to throw it away.
type Rescue struct {
	Key    review.Key // without one there is no sealed copy
	Folder string     // for the copy
}

// keep seals a copy of the file if it can, and says what to do with it.
func (r Rescue) keep(d *WorkingDir, file string) (advice, sealedCopy string) {
	state, err := os.ReadFile(file)
	if err != nil {
		return "The state could not be stored, and the tool left no copy. Import what is listed as done before you apply again.", ""
	}
	push := string(d.Tool()) + " state push " + filepath.Base(file)
	advice = "The state could not be stored and is in " + prose.Code(d.fromTop(file)) +
		". Do not apply again before you have pushed it with " + prose.Code(push) + ". It holds secrets in clear."
	if r.Key == "" {
		return advice + " With `plan-key` there would be a sealed copy to upload.", ""
	}
	path := filepath.Join(r.Folder, ownStateName(d)+".age")
	if err := r.seal(state, path); err != nil {
		return advice + " A sealed copy could not be written.", ""
	}
	sealedCopy = d.fromTop(path)
	return advice + " Upload the sealed copy " + prose.Code(sealedCopy) + "; `age --decrypt` opens it with `plan-key`.", sealedCopy
}

func (r Rescue) seal(state []byte, path string) error {
	sealed, err := bundle.Encrypt(state, r.Key)
	if err != nil {
		return err
	}
	return workdir.WriteFile(path, sealed, 0o644)
}

// erroredState returns the file in which the tool left the state. It moves one
// that the directory's next environment would overwrite.
func erroredState(d *WorkingDir) string {
	file := filepath.Join(d.toolDir(), "errored.tfstate")
	if !d.root.Shared {
		return file
	}
	own := filepath.Join(d.path, ownStateName(d))
	if err := os.Rename(file, own); err != nil {
		return file
	}
	return own
}

func ownStateName(d *WorkingDir) string { return "errored-" + review.ID(d.root.Name) + ".tfstate" }
