// Package planner runs the tool on a root. Init makes a WorkingDir ready; planning
// there, opening a sealed plan and reading a JSON file each give a Planned; Apply
// carries one out. It judges nothing, and nothing that it returns is scrubbed.
package planner

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/tfwarden/tfwarden/internal/memo"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/runlog"
	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/terragrunt"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// Options are what the roots of a run have in common.
type Options struct {
	Vars        []roots.Var
	LockTimeout time.Duration
	Parallelism int
	Modules     ModuleAccess

	KeepJSON   bool // Planned.JSON is needed
	Several    bool // the run has more than one root
	InWorkflow bool

	Dir        workdir.Dir
	Environ    []string
	Tree       *roots.Tree
	Tools      Tools
	Temp       string // private, and removed after the run
	CacheDir   string // for downloads
	ReportsDir string // where runs leave their reports

	DeclaredOutputs secret.DeclaredOutputs
}

// Planner opens the working directories of one run.
type Planner struct {
	options    Options
	providers  providerCache
	carrier    carrier
	awsAccount memo.Value[string]
	unitCaches terragrunt.Caches
	schemas    schemaCache
	opened     int
}

// New returns a Planner.
func New(options Options) *Planner { return &Planner{options: options} }

// Open returns a root's working directory, which the caller must Close. It adds
// the secrets that it learns to the set.
//
// Open every root before the first Init: environments on one directory share a
// lock file, and each must see it as it was committed.
func (p *Planner) Open(root roots.Root, secrets *secret.Set, log *runlog.Log) *WorkingDir {
	dir := &WorkingDir{
		options:    p.options,
		providers:  &p.providers,
		carrier:    &p.carrier,
		awsAccount: &p.awsAccount,
		unitCaches: &p.unitCaches,
		schemas:    &p.schemas,
		root:       root,
		path:       p.options.Dir.Abs(root.Path),
		planFile:   filepath.Join(p.options.Temp, fmt.Sprintf("%d.tfplan", p.opened)),
		secrets:    secrets,
		log:        log,
	}
	dir.committedLock = readLock(dir.path)
	p.opened++
	return dir
}
