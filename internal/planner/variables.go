package planner

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfwarden/tfwarden/internal/env"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/terraform"
	"github.com/tfwarden/tfwarden/internal/unit"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// readVariables reads the root and what its variables are given, and learns
// their secrets before the tool can quote any of them in an error.
func readVariables(d *WorkingDir) error {
	_, err := os.ReadDir(d.path)
	if err != nil {
		return fmt.Errorf("open the root %s: %w. Check `working-directory`, and that the repository is checked out first. "+
			"If the root is retired, remove it from the jobs that name it, and from `roots` in `.tfwarden.yml`",
			prose.Code(d.root.Path), workdir.Cause(err))
	}
	module := d.options.Tree.Module(d.root.Path)
	if _, err := os.Stat(filepath.Join(d.path, unit.File)); err == nil && module.Files == 0 && !d.options.Tree.ReadsUnits() {
		return fmt.Errorf("%s is a Terragrunt unit. Set `terragrunt: true` to run it", prose.Code(d.root.Path))
	}
	if module.Files == 0 {
		return fmt.Errorf("%s holds no `.tf` or `.tofu` files. Set `working-directory` to a root module", prose.Code(d.root.Path))
	}
	if module.Unit != nil && module.Unit.Source != "" {
		module = d.options.Tree.Module(module.Unit.Source)
	}
	d.vars = module.Assignments(d.options.Vars)
	given := roots.Given{Environment: env.Variables(d.options.Environ)}
	err = addNeededFiles(&given, d.options.Dir, d.options.Tree.Evaluator().AutoVarFiles(d.root.Path))
	if err != nil {
		return err
	}
	addFlags(&given, d.path, nil, d.options.Environ)
	err = addNeededFiles(&given, d.options.Dir, d.root.Files())
	if err != nil {
		return err
	}
	given.Pairs = slices.Concat(given.Pairs, d.root.BackendConfig, d.vars)
	d.values = d.options.Tree.Evaluator().Values(d.root.Path, given)
	d.secrets.AddVariables(d.values.Sensitive, d.values.Others)
	if d.isUnit() { // its variables may be generated, or in a remote source
		return nil
	}
	return module.CheckVars(d.options.Vars)
}

// addFlags adds what the tool's flags and its own environment variables give it when it runs in dir.
func addFlags(given *roots.Given, dir string, args, environ []string) {
	given.Encryption = env.Get(environ, "TF_ENCRYPTION")
	pairs, files := terraform.ValuesInFlags(args, environ)
	given.Pairs = append(given.Pairs, pairs...)
	addFiles(given, dir, files)
}

func addNeededFiles(given *roots.Given, dir workdir.Dir, names []string) error {
	for _, name := range names {
		data, err := os.ReadFile(dir.Abs(name))
		if err != nil {
			return fmt.Errorf("read %s: %w. Files in `var-file` and `backend-config` are relative to the root",
				prose.Code(name), workdir.Cause(err))
		}
		given.Files = append(given.Files, roots.GivenFile{Name: name, Data: data})
	}
	return nil
}

// addFiles skips a file that is missing: the tool says so, if the command that gets it runs at all.
func addFiles(given *roots.Given, dir string, names []string) {
	for _, name := range names {
		file := name
		if !filepath.IsAbs(name) {
			file = dir + "/" + name // Join would take `..` back over a link
		}
		if data, err := os.ReadFile(file); err == nil {
			given.Files = append(given.Files, roots.GivenFile{Name: file, Data: data})
		}
	}
}
