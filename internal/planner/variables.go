package planner

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfwarden/tfwarden/internal/env"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/terraform"
	"github.com/tfwarden/tfwarden/internal/terragrunt"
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
	for _, name := range slices.Concat(d.root.Files(), d.options.Tree.Evaluator().AutoVarFiles(d.root.Path)) {
		if _, err := os.ReadFile(d.options.Dir.Abs(name)); err != nil {
			return fmt.Errorf("read %s: %w. Files in `var-file` and `backend-config` are relative to the root",
				prose.Code(name), workdir.Cause(err))
		}
	}
	given := givenTo(d, terragrunt.Inputs{Dir: d.path, Environ: d.options.Environ})
	d.values = d.options.Tree.Evaluator().Values(d.root.Path, given)
	d.secrets.AddVariables(d.values.Sensitive, d.values.Others)
	if d.isUnit() { // its variables may be generated, or in a remote source
		return nil
	}
	return module.CheckVars(d.options.Vars)
}

// givenTo lists the sources of values for a run of the tool, in the order in which the tool reads them.
func givenTo(d *WorkingDir, run terragrunt.Inputs) roots.Given {
	pairsInFlags, filesInFlags := terraform.ValuesInFlags(run.Args, run.Environ)
	sources := slices.Concat(
		pairSources(d.root.BackendConfig),
		pairSources(env.Variables(run.Environ)),
		fileSources(run.Dir, d.treeIn(run.Dir).Evaluator().AutoVarFiles(".")),
		fileSources(run.Dir, filesInFlags),
		pairSources(pairsInFlags),
		fileSources(d.path, d.root.FilesAsGiven()),
		pairSources(d.vars),
	)
	return roots.Given{Sources: sources, Encryption: env.Get(run.Environ, "TF_ENCRYPTION")}
}

func pairSources(pairs []string) []roots.Source {
	var sources []roots.Source
	for _, pair := range pairs {
		sources = append(sources, roots.Source{Pair: pair})
	}
	return sources
}

// fileSources skips a file that is missing: the tool says so, if the command that gets it runs at all.
func fileSources(dir string, names []string) []roots.Source {
	var sources []roots.Source
	for _, name := range names {
		versions := readVersions(possiblePaths(dir, name))
		for _, data := range versions {
			sources = append(sources, roots.Source{File: filepath.Clean(name), Data: data, MayBeUnread: len(versions) > 1})
		}
	}
	return sources
}

// readVersions returns the different contents of the files that can be read.
func readVersions(files []string) [][]byte {
	var versions [][]byte
	for _, file := range files {
		data, err := os.ReadFile(file)
		isKnown := slices.ContainsFunc(versions, func(known []byte) bool { return bytes.Equal(known, data) })
		if err == nil && !isKnown {
			versions = append(versions, data)
		}
	}
	return versions
}

// possiblePaths lists where a file's name may lead from dir. They differ only where there is a link or a missing folder.
// A unit is given the cleaned path. The tools clean a backend file's name or make it relative to dir, and open a var file as it is.
func possiblePaths(dir, name string) []string {
	cleaned := workdir.Resolve(dir, name)
	relative, _ := filepath.Rel(dir, cleaned) // both are absolute
	if filepath.IsAbs(name) {
		return slices.Compact([]string{dir + "/" + relative, cleaned, name})
	}
	return slices.Compact([]string{cleaned, dir + "/" + relative, dir + "/" + filepath.Clean(name), dir + "/" + name})
}
