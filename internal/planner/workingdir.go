package planner

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/tfwarden/tfwarden/internal/env"
	"github.com/tfwarden/tfwarden/internal/install"
	"github.com/tfwarden/tfwarden/internal/memo"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/runlog"
	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/terraform"
	"github.com/tfwarden/tfwarden/internal/terragrunt"
)

// WorkingDir is where the tool runs for one root.
type WorkingDir struct {
	options    Options
	providers  *providerCache
	carrier    *carrier
	awsAccount *memo.Value[string]
	unitCaches *terragrunt.Caches
	schemas    *schemaCache

	root          roots.Root
	path          string // absolute
	planFile      string
	committedLock []byte // the lock file before any init
	secrets       *secret.Set
	log           *runlog.Log

	vars     []string // name=value
	code     roots.Code
	values   roots.Values
	binary   terraform.Binary
	settings terraform.Settings
	runner   Runner // nil until Init has found the tool
	location string // "" until Init has succeeded

	unit     *terragrunt.Runner            // the runner, if the root is a unit
	expected map[string]terragrunt.Outputs // its dependencies' planned outputs

	knowsState   bool // its secrets have been learnt
	backendType  string
	lockSighting *LockSighting
	probeErrors  []result.Diagnostic // why the lock could not be looked at

	previewDiagnostics []result.Diagnostic
}

// InitResult is what Init found out, as far as it came.
type InitResult struct {
	Identities       []string
	WrongCredentials bool   // it failed at expect-identity
	Tool             string // with its version
	Location         string // a digest of where the state is
	Warnings         []string
}

// Init checks the root and the job's identity, finds the tool and runs init.
func (d *WorkingDir) Init(ctx context.Context) (found InitResult, err error) {
	if err := ctx.Err(); err != nil {
		return found, err
	}
	found.Identities, err = checkIdentity(ctx, d)
	if err != nil {
		found.WrongCredentials = true
		return found, result.WithReason(result.ReasonInput, err)
	}
	if err := readVariables(d); err != nil {
		return found, result.WithReason(result.ReasonInput, err)
	}
	d.code = d.options.Tree.Code(d.root.Path)
	binary, err := d.findTool(ctx)
	if err != nil {
		return found, result.WithReason(result.ReasonInput, err)
	}
	d.binary = binary
	found.Tool = binary.String()
	if err := d.startRunner(ctx); err != nil {
		return found, result.WithReason(result.ReasonInput, err)
	}
	d.log.Announce("Initialising", d.root.Path)
	if err := d.runInit(ctx); err != nil {
		withholdFromInit(d)
		return found, result.WithReason(result.ReasonInit, err)
	}
	backend, err := d.runner.Backend()
	if err != nil {
		return found, result.WithReason(result.ReasonInit, err)
	}
	d.backendType = backend.Type
	d.location = locationID(backend, d.root.Path)
	lockFileIsNew := len(d.committedLock) == 0 && len(readLock(d.path)) > 0
	found.Location = d.location
	found.Warnings = setupWarnings(backend, d.options.InWorkflow, lockFileIsNew)
	found.Warnings = append(found.Warnings, d.options.Tree.Module(d.root.Path).VarWarnings(d.options.Vars)...)
	if unread := d.code.OnlyForTofu(); len(unread) > 0 && d.binary.Name == terraform.Terraform {
		found.Warnings = append(found.Warnings, "Terraform runs this root, and does not read "+prose.Codes(unread, 5)+". "+
			"Set `tool: tofu`, or `tool: terraform` if that is intended.")
	}
	return found, nil
}

// Tool is the tool that Init found, or "".
func (d *WorkingDir) Tool() terraform.Name { return d.binary.Name }

// Unformatted lists the files that `fmt` would change, from the run's directory.
func (d *WorkingDir) Unformatted(ctx context.Context) ([]string, error) {
	files, err := d.runner.Unformatted(ctx)
	for i, file := range files {
		files[i] = path.Join(d.root.Path, file)
	}
	return files, err
}

// Installed returns the module calls as init has resolved them. It is empty if Init has not run.
func (d *WorkingDir) Installed() roots.Installed {
	if d.runner == nil {
		return nil
	}
	manifest, _ := os.ReadFile(filepath.Join(d.runner.DataDir(), "modules", "modules.json")) // a root without modules has none
	return roots.ReadInstalled(manifest)
}

// Close leaves the directory as it was found, and returns all that the tool reported.
func (d *WorkingDir) Close() ([]result.Diagnostic, error) {
	_ = os.Remove(d.planFile) // the whole folder goes at the end of the run
	if d.runner == nil {
		return nil, nil
	}
	d.logHooks()
	diagnostics := slices.Concat(d.runner.Reported(), d.previewDiagnostics, d.probeErrors)
	for i := range diagnostics {
		diagnostics[i].File = d.fromTop(diagnostics[i].File)
	}
	if err := d.runner.Close(); err != nil {
		return diagnostics, fmt.Errorf("the workspace that was selected in %s could not be restored: %w", prose.Code(d.root.Path), err)
	}
	return diagnostics, nil
}

func (d *WorkingDir) findTool(ctx context.Context) (terraform.Binary, error) {
	needs := install.RootNeeds{Dir: d.path, TofuFiles: d.code.NeedsTofu(), Lock: d.committedLock, Required: install.Requirements{}}
	for _, module := range d.code.OfTerraform {
		needs.Required[terraform.Terraform] = append(needs.Required[terraform.Terraform], module.RequiredVersions(false)...)
	}
	for _, module := range d.code.OfTofu {
		needs.Required[terraform.Tofu] = append(needs.Required[terraform.Tofu], module.RequiredVersions(true)...)
		needs.RequiredOfNewTofu = append(needs.RequiredOfNewTofu, module.RequiredOfNewTofu()...)
	}
	found, err := d.options.Tools.Find(ctx, needs)
	if err != nil {
		return terraform.Binary{}, err
	}
	if found.Binary.Name == terraform.Tofu && d.code.SkipsTofuFiles() {
		return terraform.Binary{}, result.Failf(result.ReasonInput, "`tool-path` is OpenTofu under Terraform's name, and %s has `.tofu` files. "+
			"Set `tool: tofu`, so that they are checked too", prose.Code(d.root.Path))
	}
	d.log.Print(fmt.Sprintf("Using %s %s (%s)", found.Binary, found.Origin, found.Why))
	return found.Binary, nil
}

func (d *WorkingDir) startRunner(ctx context.Context) error {
	cache, err := cacheEnvironment(d.options, len(d.committedLock) > 0)
	if err != nil {
		return err
	}
	givenDataDir := env.Get(d.options.Environ, "TF_DATA_DIR")
	d.settings = terraform.Settings{
		Dir:           d.path,
		DataDir:       dataDir(d.root, givenDataDir, !d.options.Several && isInitialised(givenDataDir)),
		Environ:       slices.Concat(d.options.Environ, cache),
		Workspace:     d.root.Workspace,
		IsCloud:       d.options.Tree.Module(d.root.Path).Backend == "cloud",
		Temp:          d.options.Temp,
		Vars:          d.vars,
		VarFiles:      d.root.VarFiles,
		BackendConfig: d.root.BackendConfig,
		LockTimeout:   d.options.LockTimeout.String(),
		Parallelism:   d.options.Parallelism,
		Progress:      d.log.Print,
		Heartbeat:     d.log.Heartbeat,
		Trace:         func(command string) { d.log.Debugf("run: %s", command) },
	}
	if d.isUnit() {
		return d.startUnit(ctx)
	}
	d.runner, err = d.options.Tools.Start(d.binary, d.settings)
	return err
}

// runInit alone gets the credentials for modules: init runs no provider.
func (d *WorkingDir) runInit(ctx context.Context) error {
	environ, revoke, err := d.options.Modules.grant(d.options.Temp, d.options.Environ)
	if err != nil {
		return result.WithReason(result.ReasonInput, err)
	}
	defer revoke()
	restore := d.runner.WithEnv(environ)
	defer restore()
	usesProviders := d.code.NeedsProviders() || len(d.committedLock) > 0
	return d.providers.init(ctx, d.runner, d.path, usesProviders)
}

// fromTop spells a file that the tool names as an annotation needs it.
func (d *WorkingDir) fromTop(file string) string {
	if file == "" {
		return ""
	}
	if !filepath.IsAbs(file) {
		file = filepath.Join(d.path, file)
	}
	return d.options.Dir.FromTop(file)
}

// dataDir is "" where the usual one will do. Its path is part of path.module in
// downloaded modules, and so of the fingerprint: it must not depend on which other
// roots run. prepared says that an earlier step has run init in the given one.
func dataDir(root roots.Root, given string, prepared bool) string {
	wouldBeShared := root.Shared || filepath.IsAbs(given) && !prepared
	if !wouldBeShared {
		return ""
	}
	return filepath.Join(cmp.Or(given, ".terraform"), "env-"+review.ID(root.Name))
}

func isInitialised(dataDir string) bool {
	_, err := os.Stat(filepath.Join(dataDir, "terraform.tfstate"))
	return err == nil
}

func locationID(backend terraform.Backend, rootPath string) string {
	if backend.Type == "local" { // its paths are relative to the root
		return review.ID(append(slices.Clone(backend.Location), rootPath)...)
	}
	return review.ID(backend.Location...)
}

// readLock returns the lock file in dir, or nil.
func readLock(dir string) []byte {
	data, _ := os.ReadFile(filepath.Join(dir, roots.LockFile))
	return data
}
