package pipeline

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfwarden/tfwarden/internal/bundle"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/redact"
	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// job is the work on one root.
type job struct {
	*session
	root    roots.Root
	out     *result.Root
	secrets *secret.Set // the session's, and this root's own

	flags    review.Flags // the inputs', or those of the sealed plan
	module   *roots.Module
	runner   *terraform.Runner // nil with plan-json
	planFile string
	plan     *plan.Plan
	planJSON *bytes.Buffer // kept only for policies and plan-json-out
	print    review.Fingerprint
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
			flags:    review.Flags{Targets: s.Targets, Replace: s.Replace, Destroy: s.Destroy},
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

func (j *job) redactor() redact.Redactor { return redact.Redactor{Secrets: j.secrets} }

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
			j.warn("the workspace that was selected in %s could not be restored: %v", prose.Code(j.root.Path), err)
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
