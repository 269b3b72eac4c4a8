package planner

import (
	"os"
	"path/filepath"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// replacedFiles keeps the files that a sealed plan overwrites on someone's own machine.
// Nothing tells what planning wrote from what they saved meanwhile, and have edited since.
type replacedFiles struct {
	options Options
	folder  string // "" until there is one
	names   []string
}

func (r *replacedFiles) keep(path string, data []byte) (err error) {
	if r.options.InWorkflow {
		return nil
	}
	if r.folder == "" {
		r.folder, err = os.MkdirTemp(filepath.Dir(r.options.Temp), "tfwarden-replaced-")
		if err != nil {
			return err
		}
	}
	r.names = append(r.names, r.options.Dir.FromTop(path))
	return workdir.WriteFile(filepath.Join(r.folder, path), data, 0o600)
}

func (r *replacedFiles) warnings() []string {
	if len(r.names) == 0 {
		return nil
	}
	return []string{"The sealed plan put back " + prose.Codes(r.names, 5) + " as planning left it. What was there is kept under " + prose.Code(r.folder) + "."}
}
