package pipeline

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfwarden/tfwarden/internal/bundle"
	"github.com/tfwarden/tfwarden/internal/describe"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/tool"
)

// job is the work on one root.
type job struct {
	*session
	root    roots.Root
	out     *result.Root
	secrets *secret.Set // the session's, and this root's own

	module   *roots.Module
	runner   *tool.Runner // nil with plan-json
	planFile string
	plan     *plan.Plan
	planJSON *bytes.Buffer // kept only for policies and plan-json-out
	print    review.Print
	reviewed map[string]string // the destroys that passed the guard when they were reviewed
	proof    string

	committedLock []byte // the lock file before any init
	beforePlan    bundle.Snapshot
	sealed        *bundle.Root // what plan seals, or apply has unsealed

	held strings.Builder // the log, while other roots are writing theirs
}

func (s *session) newJobs(chosen []roots.Root, removed []result.Root) []*job {
	s.run.Roots = append(make([]result.Root, len(chosen)), removed...)
	jobs := make([]*job, len(chosen))
	for i, root := range chosen {
		s.run.Roots[i] = result.Root{Name: root.Name, Path: root.Path}
		jobs[i] = &job{
			session: s, root: root, out: &s.run.Roots[i], secrets: s.secrets.Clone(),
			planFile: filepath.Join(s.temp, fmt.Sprintf("%d.tfplan", i)),
		}
		jobs[i].committedLock = jobs[i].readLock()
	}
	return jobs
}

// step runs work unless the job has failed, and records its failure.
func (j *job) step(ctx context.Context, reason result.Reason, work func(context.Context) error) {
	if j.out.Failure != nil {
		return
	}
	err := ctx.Err()
	if err == nil {
		err = guarded(func() error { return work(ctx) })
	}
	if err != nil {
		j.out.Failure = failure(ctx, err, reason, j.secrets)
	}
}

func (j *job) dir() string { return j.abs(j.root.Path) }

func (j *job) describer() describe.Describer { return describe.Describer{Secrets: j.secrets} }

// log holds back the lines of a root that runs beside others until it is done.
func (j *job) log(line string) {
	if len(j.run.Roots) > 1 && j.Command != result.CommandApply {
		j.held.WriteString(report.Plain(line) + "\n")
	} else {
		j.Log.Print(report.Plain(line))
	}
}

// quietly runs the tool for something that the report is not about, and drops
// its diagnostics.
func (j *job) quietly(work func() error) error {
	said := j.runner.Diagnostics
	defer func() { j.runner.Diagnostics = said }()
	j.runner.Diagnostics = nil
	return work()
}

// obtain makes the plan or reads the given one, and checks that it can be trusted.
func (j *job) obtain(ctx context.Context) (err error) {
	origin := plan.Origin{Watched: j.PlanJSON == "", Targeted: len(j.Targets) > 0, RefreshOnly: j.RefreshOnly}
	switch {
	case !origin.Watched:
		err = j.readFile()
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
			return result.Failf(result.ReasonInput, "write %s: %v. Check `plan-json-out`", result.Code(j.PlanJSONOut), cause(err))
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
	j.log("Planning " + result.Code(j.root.Name))
	planErr := j.runner.Plan(ctx, j.planFile, tool.PlanOptions{
		Targets: j.Targets, Replace: j.Replace, Destroy: j.Destroy, RefreshOnly: refreshOnly,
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

func (j *job) readFile() error {
	input, err := j.Stdin, error(nil)
	if j.PlanJSON != "-" {
		var file *os.File
		if file, err = os.Open(j.abs(j.PlanJSON)); err != nil {
			return result.Failf(result.ReasonInput, "open the plan %s: %v. Check `plan-json`", result.Code(j.PlanJSON), cause(err))
		}
		defer file.Close()
		if info, statErr := file.Stat(); statErr == nil && info.Size() > plan.MaxBytes {
			err = plan.ErrTooLarge
		}
		input = file
	}
	if err == nil {
		err = j.read(input)
	}
	if err != nil {
		return result.Failf(result.ReasonInput, "read %s: %v", result.Code(j.PlanJSON), cause(err))
	}
	return nil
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

// place spells a file that the tool names as an annotation needs it.
func (j *job) place(file string) string {
	if file == "" {
		return ""
	} else if !filepath.IsAbs(file) {
		file = filepath.Join(j.dir(), file)
	}
	return j.inWorkspace(file)
}

// finish moves the tool's diagnostics into the result, now that every secret
// is known, and lets go of the plan.
func (j *job) finish() {
	j.plan, j.planJSON = nil, nil
	if j.runner != nil {
		seen := map[result.Diagnostic]bool{}
		for _, d := range j.runner.Diagnostics {
			d.Summary, d.Detail, d.File = j.secrets.Scrub(d.Summary), j.secrets.Scrub(d.Detail), j.place(d.File)
			if !seen[d] {
				j.out.Diagnostics, seen[d] = append(j.out.Diagnostics, d), true
			}
		}
		if err := j.runner.Close(); err != nil {
			j.warn("the workspace that was selected in %s could not be restored: %v", result.Code(j.root.Path), err)
		}
	}
	if j.held.Len() > 0 {
		j.Log.Group(report.AlertTitle(j.out), j.held.String())
	}
	_ = os.Remove(j.planFile) // the whole folder goes at the end
	j.mu.Lock()
	defer j.mu.Unlock()
	j.learned = append(j.learned, j.secrets.Values()...)
}
