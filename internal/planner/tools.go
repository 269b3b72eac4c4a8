package planner

import (
	"context"
	"io"

	"github.com/tfwarden/tfwarden/internal/install"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// Tools finds and starts the tool for each root.
type Tools interface {
	Find(ctx context.Context, needs install.RootNeeds) (install.Found, error)
	Start(binary terraform.Binary, settings terraform.Settings) (Runner, error)
	FindTerragrunt(ctx context.Context, dir string) (install.Terragrunt, error)
}

// Runner is the tool in one directory. terraform.Runner has the contracts.
type Runner interface {
	Init(ctx context.Context) error
	Backend() (terraform.Backend, error)
	Unformatted(ctx context.Context) ([]string, error)
	Plan(ctx context.Context, file string, options terraform.PlanOptions) error
	Show(ctx context.Context, file string, read func(io.Reader) error) error
	PullState(ctx context.Context) ([]byte, error)
	Apply(ctx context.Context, file string, variables terraform.Variables) (terraform.Applied, error)
	TryLock(ctx context.Context) error
	ForceUnlock(ctx context.Context, id string) error

	Reported() []result.Diagnostic
	Quietly(work func() error) error
	WithEnv(environ []string) (restore func())
	DataDir() string
	Close() error
}

// Installed is the real Terraform and OpenTofu.
type Installed struct{ *install.Toolchain }

// Start implements Tools.
func (Installed) Start(binary terraform.Binary, settings terraform.Settings) (Runner, error) {
	runner, err := terraform.NewRunner(binary, settings)
	if err != nil {
		return nil, err
	}
	return runner, nil
}
