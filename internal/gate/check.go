package gate

import (
	"context"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// Check is anything beside the guard that can deny a root.
type Check interface {
	// Stage says when the check can run.
	Stage() Stage
	// Run examines one root, perhaps beside others. An error fails the root. The
	// findings need not be scrubbed.
	Run(ctx context.Context, subject Subject) (Findings, error)
}

// Stage is a point in the work on a root.
type Stage int

// The stages.
const (
	// AfterInit has the tool but no plan. A denial does not stop the plan, so that one
	// round of review sees both. With plan-json there is no such stage.
	AfterInit Stage = iota
	// AfterPlan has the plan.
	AfterPlan
)

// Subject is the root that a check examines.
type Subject struct {
	Dir     string // the root's, from the run's directory
	IsAlone bool   // the run has no other root
	// Source spells lines of a file, which is given from the run's directory.
	Source      func(file string, line, endLine int) result.Source
	Tool        terraform.Name
	Installed   roots.Installed                         // empty with plan-json
	Unformatted func(context.Context) ([]string, error) // runs the tool's fmt; the files are for Source

	// These are there from AfterPlan on.
	Changes  []result.Change
	PlanJSON []byte
}

// Findings are what a check has to say.
type Findings struct {
	Denials    []string // each denies the root as a whole
	Violations []result.Violation
	Warnings   []string
	Notes      []string // their literals are not scrubbed, and must be names
}

// Checks are the checks of a run.
type Checks []Check

// NeedPlan reports whether any of them reads Subject.PlanJSON.
func (checks Checks) NeedPlan() bool {
	for _, check := range checks {
		if _, isPolicy := check.(Policy); isPolicy {
			return true
		}
	}
	return false
}

// Run runs the checks of a stage in turn, and adds their findings to the root.
func (checks Checks) Run(ctx context.Context, stage Stage, subject Subject, root *result.Root) error {
	for _, check := range checks {
		if check.Stage() != stage {
			continue
		}
		findings, err := check.Run(ctx, subject)
		if err != nil {
			return result.WithReason(result.ReasonInput, err)
		}
		root.Guard.Denials = append(root.Guard.Denials, findings.Denials...)
		root.Policy = append(root.Policy, findings.Violations...)
		root.Warnings = append(root.Warnings, findings.Warnings...)
		root.Notes = append(root.Notes, findings.Notes...)
	}
	return nil
}
