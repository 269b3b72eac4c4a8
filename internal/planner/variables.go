package planner

import (
	"fmt"
	"os"
	"slices"

	"github.com/tfwarden/tfwarden/internal/env"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// learnVariableSecrets reads the root and what its variables are given, before
// the tool can quote any of it in an error.
func learnVariableSecrets(d *WorkingDir) error {
	_, err := os.ReadDir(d.path)
	if err != nil {
		return fmt.Errorf("open the root %s: %w. Check `working-directory`, and that the repository is checked out first",
			prose.Code(d.root.Path), workdir.Cause(err))
	}
	module := d.options.Tree.Module(d.root.Path)
	if module.Files == 0 {
		return fmt.Errorf("%s holds no `.tf` or `.tofu` files. Set `working-directory` to a root module", prose.Code(d.root.Path))
	}
	given := roots.Assignments{
		Pairs: slices.Concat(d.options.Vars, d.root.BackendConfig, env.Variables(d.options.Environ)),
		Files: map[string][]byte{},
	}
	for _, name := range slices.Concat(d.root.Files(), d.options.Tree.AutoVarFiles(d.root.Path)) {
		given.Files[name], err = os.ReadFile(d.options.Dir.Abs(name))
		if err != nil {
			return fmt.Errorf("read %s: %w. Files in `var-file` and `backend-config` are relative to the root",
				prose.Code(name), workdir.Cause(err))
		}
	}
	d.secrets.AddMarked(module.Secrets(given))
	return nil
}
