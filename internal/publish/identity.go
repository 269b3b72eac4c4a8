package publish

import (
	"strconv"
	"strings"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// Identity is the inputs that tell a run's comment from those of other matrix
// jobs. `var` is not among them: its values may be secret, or new on every push.
type Identity struct {
	Command       result.Command
	Label         string
	Name          string
	Workspace     string
	PlanJSON      string
	Tool          terraform.Name
	Destroy       bool
	Directories   []string // from the top of the workspace
	Roots         []string
	VarFiles      []string
	BackendConfig []string // only what locates the state counts, never a credential
	Targets       []string

	// WholeRepository gives one job for all roots the same comment as a matrix of them.
	WholeRepository bool
}

// ID digests the identity. Comments store it, so it must never change.
func (i Identity) ID() string {
	if i.WholeRepository {
		i.Roots = []string{"all"}
		i.Tool = ""
	}
	var locators []string
	for _, item := range i.BackendConfig {
		if locator := terraform.Locator(item); locator != "" {
			locators = append(locators, locator)
		}
	}
	parts := []string{string(i.Command), i.Label, i.Name, i.Workspace, i.PlanJSON, string(i.Tool), strconv.FormatBool(i.Destroy)}
	for _, list := range [][]string{i.Directories, i.Roots, i.VarFiles, locators, i.Targets} {
		parts = append(parts, strings.Join(list, "\n"))
	}
	return review.ID(parts...)
}
