package planner

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// Planned is a plan that is known not to have failed. It holds secrets in clear.
type Planned struct {
	Plan     *plan.Plan
	JSON     []byte // only if it was asked for
	Partial  string // why it covers only part of its root, or ""
	Flags    review.Flags
	Warnings []string
	// Preview says which values stand in for ones that do not exist yet. Such a plan is never sealed or applied.
	Preview string

	carried carried // only if it is to be sealed
}

// Request says what to plan.
type Request struct {
	Flags       review.Flags
	RefreshOnly bool
	Lock        bool
	ToSeal      bool // the plan will go to Pack
	OnSummary   func(terraform.Summary)

	isPreview bool
}

// Plan makes a saved plan in a directory that is initialised.
func Plan(ctx context.Context, d *WorkingDir, request Request) (Planned, error) {
	if err := ctx.Err(); err != nil {
		return Planned{}, err
	}
	run := runPlan
	if request.ToSeal {
		run = d.carrier.plan
	}
	planned, err := run(ctx, d, request)
	if err != nil {
		return Planned{}, result.WithReason(result.ReasonPlan, err)
	}
	return withCoverage(planned, plan.Origin{Watched: true, RefreshOnly: request.RefreshOnly})
}

func runPlan(ctx context.Context, d *WorkingDir, request Request) (Planned, error) {
	d.log.Announce("Planning", d.root.Name)
	if !request.isPreview {
		d.useRealOutputs()
	}
	err := d.runner.Plan(ctx, d.planFile, terraform.PlanOptions{
		Targets:     request.Flags.Targets,
		Replace:     request.Flags.Replace,
		Destroy:     request.Flags.Destroy,
		RefreshOnly: request.RefreshOnly,
		Lock:        request.Lock,
		OnSummary:   request.OnSummary,
	})
	if err != nil {
		if request.Lock {
			noteLock(ctx, d, err)
		}
		learnFromFailedPlan(ctx, d)
		d.learnStateForHooks(ctx)
		withholdQuotedValues(d, "the plan failed before it said which are sensitive")
		return Planned{}, err
	}
	planned, err := show(ctx, d)
	planned.Flags = request.Flags
	planned.Preview = d.describeStandIns()
	return planned, err
}

// learnFromFailedPlan reads what a failed plan saved, which still tells of
// most secrets: all but those of the resources that failed.
func learnFromFailedPlan(ctx context.Context, d *WorkingDir) {
	if _, err := os.Stat(d.planFile); err != nil || ctx.Err() != nil {
		return
	}
	_ = d.runner.Quietly(func() error { // the plan's own failure is the one to report
		_, err := show(ctx, d)
		return err
	})
}

// show reads the directory's saved plan.
func show(ctx context.Context, d *WorkingDir) (planned Planned, err error) {
	err = d.runner.Show(ctx, d.planFile, func(input io.Reader) (err error) {
		planned, err = read(input, 0, d)
		return err
	})
	return planned, err
}

// read decodes a plan, and adds its secrets to the directory's. size is the input's, or 0 if that is not known.
func read(input io.Reader, size int64, d *WorkingDir) (Planned, error) {
	var kept *bytes.Buffer
	if d.options.KeepJSON {
		kept = bytes.NewBuffer(make([]byte, 0, size))
	}
	decoded, err := plan.Read(input, kept)
	if err != nil {
		return Planned{}, err
	}
	d.secrets.AddContents(&decoded.Contents, d.options.DeclaredOutputs)
	d.knowsState = true
	planned := Planned{Plan: decoded}
	if d.options.KeepJSON {
		planned.JSON = kept.Bytes()
	}
	return planned, nil
}

// withCoverage refuses a plan that may have failed, and notes one that is partial.
func withCoverage(planned Planned, origin plan.Origin) (Planned, error) {
	origin.Targeted = len(planned.Flags.Targets) > 0
	partial, err := planned.Plan.Coverage(origin)
	if err != nil {
		return Planned{}, result.WithReason(result.ReasonPlan, fmt.Errorf("this plan cannot be judged: %w", err))
	}
	planned.Partial = partial
	return planned, nil
}
