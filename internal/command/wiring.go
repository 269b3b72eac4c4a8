package command

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/env"
	"github.com/tfwarden/tfwarden/internal/gate"
	"github.com/tfwarden/tfwarden/internal/install"
	"github.com/tfwarden/tfwarden/internal/planner"
	"github.com/tfwarden/tfwarden/internal/policy"
	"github.com/tfwarden/tfwarden/internal/publish"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/scope"
	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// This file hands each stage the few options that it declares. It decides nothing about a plan.

func newRepository(s *setup) scope.Repository {
	return scope.Repository{
		Dir:        s.dir,
		Git:        s.git(s.dir.Path),
		Tree:       s.tree,
		Config:     s.config,
		Change:     s.change,
		Notices:    s.notices,
		InWorkflow: s.host.Workflow.Active,
	}
}

func newRequest(s *setup) scope.Request {
	o := s.options
	return scope.Request{
		Roots:       o.Roots,
		Directories: o.WorkingDirectory,
		Vars:        slices.Concat(roots.VarsOfEnvironment(env.Variables(s.environ)), o.Vars),
		Settings: config.Root{
			Name:           o.Name,
			Workspace:      workspace(s),
			VarFiles:       o.VarFiles,
			BackendConfig:  o.BackendConfig,
			ExpectIdentity: o.ExpectIdentity,
		},
	}
}

// workspace is the input, unless that only repeats TF_WORKSPACE, which pre-run may have set anew.
func workspace(s *setup) string {
	if s.options.Workspace == env.Get(s.host.Environ, "TF_WORKSPACE") {
		return env.Get(s.environ, "TF_WORKSPACE")
	}
	return s.options.Workspace
}

func newPlanner(ctx context.Context, s *setup, several, keepJSON bool) *planner.Planner {
	o := s.options
	cache := cacheDir(s)
	modules := planner.ModuleAccess{
		GitToken:      o.GitToken,
		ServerURL:     s.host.Workflow.ServerURL,
		SSHKey:        o.SSHKey,
		SSHKnownHosts: o.SSHKnownHosts,
	}
	return planner.New(planner.Options{
		Vars:            o.Vars,
		LockTimeout:     o.LockTimeout,
		Parallelism:     o.Parallelism,
		Modules:         modules,
		KeepJSON:        keepJSON,
		Several:         several,
		InWorkflow:      s.host.Workflow.Active,
		Dir:             s.dir,
		Environ:         s.environ,
		Tree:            s.tree,
		Tools:           newTools(s, cache),
		Temp:            s.temp,
		CacheDir:        cache,
		ReportsDir:      publish.ReportsDir(s.dir),
		DeclaredOutputs: declaredOutputs(ctx, s),
	})
}

// declaredOutputs looks through the whole repository, though the run may be in a folder of it, and only once a plan reads another state.
func declaredOutputs(ctx context.Context, s *setup) secret.DeclaredOutputs {
	allRoots := sync.OnceValue(func() []string {
		prefix, _ := s.git(s.dir.Path).Prefix(ctx)
		dirs, _ := s.tree.Discovery().DiscoverIn(workdir.FromPrefix(prefix, ".")) // what cannot be read declares nothing
		return dirs
	})
	return func(backend string, settings map[string]string) []string {
		return s.tree.Linker().SensitiveOutputs(allRoots(), backend, settings)
	}
}

func newTools(s *setup, cache string) planner.Tools {
	if s.host.Tools != nil {
		return s.host.Tools
	}
	o := s.options
	toolchain := install.NewToolchain(install.ToolchainOptions{
		Tool:       o.Tool,
		Version:    o.ToolVersion,
		Path:       o.ToolPath,
		Mirror:     o.ToolMirror,
		Terragrunt: o.TerragruntVersion,
		Dir:        s.dir,
		Environ:    s.environ,
		Cache:      s.dir.Abs(filepath.Join(cache, "tools")),
		Trace:      func(line string) { s.log.Debugf("%s", line) },
	})
	return planner.Installed{Toolchain: toolchain}
}

// cacheDir holds downloads: for the job in a workflow, and for good elsewhere.
func cacheDir(s *setup) string {
	if temp := s.host.Workflow.Temp; temp != "" && workdir.IsDir(temp) {
		return filepath.Join(temp, "tfwarden")
	}
	if cache := env.Get(s.environ, "XDG_CACHE_HOME"); cache != "" {
		return filepath.Join(cache, "tfwarden")
	}
	if home := env.Get(s.environ, "HOME"); home != "" {
		return filepath.Join(home, ".cache", "tfwarden")
	}
	return s.temp
}

func planFlags(o Options) review.Flags {
	return review.Flags{Targets: o.Targets, Replace: o.Replace, Destroy: o.Destroy}
}

func sealedFile(s *setup) planner.SealedFile {
	return planner.SealedFile{Name: s.options.PlanFile, Key: s.options.PlanKey, Dir: s.dir}
}

func newGuard(s *setup, now time.Time) gate.Guard {
	return gate.Guard{
		Rulebook:  &gate.Rulebook{Own: s.config, Dir: s.dir, Workflow: s.host.Workflow, Change: s.change, Log: s.log},
		Approvals: &gate.Approvals{GitHub: s.github, Merges: s.change.Merges, Records: s.records},
		Standing:  s.options.AllowDestroy,
		Origins:   gate.Origins{Change: s.change, Records: s.records, Notices: s.notices},
		Now:       now,
	}
}

func newReach(s *setup, cover covered) gate.Reach {
	return gate.Reach{Contents: s.change.Contents, Config: s.config, Dir: s.dir, Tree: s.tree, Known: cover.Known, Linked: cover.Linked}
}

// loadChecks returns the checks that the inputs ask for. Apply runs only those of AfterPlan.
func loadChecks(ctx context.Context, s *setup) (gate.Checks, error) {
	o := s.options
	var checks gate.Checks
	if o.FmtCheck {
		checks = append(checks, gate.Format{})
	}
	if len(o.Policy) > 0 {
		source := policy.Source{Dir: s.dir.Path, Paths: o.Policy, Data: o.PolicyData, Namespaces: o.PolicyNamespaces}
		engine, err := policy.Load(ctx, source)
		if err != nil {
			return nil, err
		}
		checks = append(checks, gate.Policy{Engine: engine})
	}
	if len(o.Sarif) > 0 {
		scanners, err := loadScanners(s)
		if err != nil {
			return nil, err
		}
		checks = append(checks, scanners)
	}
	return checks, nil
}
