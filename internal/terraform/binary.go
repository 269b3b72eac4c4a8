// Package terraform finds Terraform or OpenTofu and runs it.
package terraform

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hashicorp/go-version"

	"github.com/tfwarden/tfwarden/internal/prose"
)

// Name is one of the two tools, by its command.
type Name string

// The tools.
const (
	Terraform Name = "terraform"
	Tofu      Name = "tofu"
)

var (
	titles = map[Name]string{Terraform: "Terraform", Tofu: "OpenTofu"}
	oldest = map[Name]string{Terraform: "1.0", Tofu: "1.6"}
)

// Title is the tool's name as its makers write it.
func (n Name) Title() string { return titles[n] }

// Binary is an installed tool.
type Binary struct {
	Path    string
	Name    Name
	Version *version.Version
}

func (b Binary) String() string { return b.Name.Title() + " " + b.Version.String() }

// atLeast reports whether the binary has at least the version given for its tool.
func (b Binary) atLeast(terraform, tofu string) bool {
	least := terraform
	if b.Name == Tofu {
		least = tofu
	}
	return b.Version.Core().GreaterThanOrEqual(version.Must(version.NewVersion(least)))
}

// TakesVariablesWithPlan reports whether apply accepts -var and -var-file beside a saved plan.
func (b Binary) TakesVariablesWithPlan() bool { return b.atLeast("1.10", "1.11") }

var versionLine = regexp.MustCompile(`(?m)^(Terraform|OpenTofu) v(\S+)`)

// Inspect asks the program at path what it is.
func Inspect(ctx context.Context, path string, environ []string) (Binary, error) {
	out, err := askVersion(ctx, path, environ)
	if err != nil {
		return Binary{}, fmt.Errorf("run %s: %w. It must be a terraform or tofu binary for this machine", prose.Code(path), err)
	}
	m := versionLine.FindSubmatch(out)
	if m == nil {
		return Binary{}, fmt.Errorf("%s is neither Terraform nor OpenTofu. Point `tool-path` at one of them", prose.Code(path))
	}
	b := Binary{Path: path, Name: Terraform}
	if bytes.Equal(m[1], []byte(titles[Tofu])) {
		b.Name = Tofu
	}
	b.Version, err = version.NewVersion(string(m[2]))
	if err != nil {
		return Binary{}, fmt.Errorf("read the version of %s: %w", prose.Code(path), err)
	}
	return b, b.Supported()
}

// Supported returns an error if the binary is too old to be run.
func (b Binary) Supported() error {
	if !b.atLeast(oldest[Terraform], oldest[Tofu]) {
		return fmt.Errorf("%s is too old to be run: tfwarden needs %s or later. Upgrade, or plan yourself and give `plan-json`",
			b, oldest[b.Name])
	}
	return nil
}

func askVersion(ctx context.Context, path string, environ []string) ([]byte, error) {
	const maxAttempts = 50
	for attempt := 1; ; attempt++ {
		// The JSON form does not say which of the tools it comes from.
		cmd := exec.CommandContext(ctx, path, "version")
		cmd.Dir = os.TempDir()
		cmd.Env = append([]string{"CHECKPOINT_DISABLE=1"}, withoutCLIArgs(environ)...)
		out, err := cmd.Output()
		// A child that was forked while we wrote the file holds it open until its own exec.
		if !errors.Is(err, syscall.ETXTBSY) || attempt == maxAttempts {
			return out, err
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func withoutCLIArgs(environ []string) []string {
	return slices.DeleteFunc(slices.Clone(environ), func(entry string) bool { return strings.HasPrefix(entry, cliArgs) })
}
