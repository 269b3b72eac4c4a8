package pipeline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// obtain makes the plan or reads the given one, and checks that it can be trusted.
func (j *job) obtain(ctx context.Context) (err error) {
	origin := plan.Origin{Watched: j.PlanJSON == "", Targeted: len(j.flags.Targets) > 0, RefreshOnly: j.RefreshOnly}
	switch {
	case !origin.Watched:
		err = j.readFile(ctx)
	case j.sealed != nil:
		err = j.restore(ctx)
	default:
		err = j.runPlan(ctx, origin.RefreshOnly)
	}
	if err != nil {
		return err
	}
	if j.out.Partial, err = j.plan.Coverage(origin); err != nil {
		return fmt.Errorf("this plan cannot be judged: %w", err)
	}
	if j.PlanJSONOut != "" {
		if err := j.writeFile(j.abs(j.PlanJSONOut), j.planJSON.Bytes(), 0o600); err != nil {
			return result.Failf(result.ReasonInput, "write %s: %v. Check `plan-json-out`", prose.Code(j.PlanJSONOut), cause(err))
		}
	}
	return nil
}

func (j *job) runPlan(ctx context.Context, refreshOnly bool) (err error) {
	if j.seals() {
		if j.beforePlan, err = j.area().Snapshot(); err != nil {
			return err
		}
	}
	j.log("Planning " + prose.Code(j.root.Name))
	planErr := j.runner.Plan(ctx, j.planFile, terraform.PlanOptions{
		Targets: j.flags.Targets, Replace: j.flags.Replace, Destroy: j.flags.Destroy, RefreshOnly: refreshOnly,
		Lock: j.Lock || j.Command == result.CommandApply,
	})
	if planErr == nil {
		return j.runner.Show(ctx, j.planFile, j.read)
	}
	// What a failed plan saved still tells which strings in its errors are secret.
	if _, err := os.Stat(j.planFile); err == nil && ctx.Err() == nil {
		_ = j.quietly(func() error { return j.runner.Show(ctx, j.planFile, j.read) })
	}
	return planErr
}

func (j *job) readFile(ctx context.Context) error {
	input, err := j.openFile(ctx)
	if err == nil {
		defer input.Close()
		err = j.read(input)
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w. Check `plan-json`", cause(err))
	}
	if err != nil {
		return result.Failf(result.ReasonInput, "read %s: %v", prose.Code(j.PlanJSON), cause(err))
	}
	return nil
}

func (j *job) openFile(ctx context.Context) (io.ReadCloser, error) {
	if j.PlanJSON == "-" {
		// Nothing interrupts a read of standard input, but a pipe can be closed.
		r, w := io.Pipe()
		context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
		go func() {
			_, err := io.Copy(w, j.Stdin)
			w.CloseWithError(err)
		}()
		return r, nil
	}
	if info, err := os.Stat(j.abs(j.PlanJSON)); err == nil && info.Size() > plan.MaxBytes {
		return nil, plan.ErrTooLarge
	}
	return os.Open(j.abs(j.PlanJSON))
}

func (j *job) read(input io.Reader) (err error) {
	if j.policy != nil || j.PlanJSONOut != "" {
		j.planJSON = &bytes.Buffer{}
	}
	if j.plan, err = plan.ReadCopy(input, j.planJSON); err != nil {
		return err
	}
	j.secrets.AddMarked(j.plan.Marked)
	j.secrets.AddNamed(j.plan.Variables)
	return nil
}
