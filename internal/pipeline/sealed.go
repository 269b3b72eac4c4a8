package pipeline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/bundle"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/secret"
)

func (j *job) seals() bool { return j.Command == result.CommandPlan && j.PlanFile != "" }

// facts are what a sealed plan is bound to, as far as they are known yet.
func (j *job) facts(ctx context.Context) review.Sealed {
	return review.Sealed{
		Root: j.root.Name, Commit: j.commit(ctx), Passed: j.out.State() < result.StateDenied,
		Lock: review.ID(string(j.committedLock)), Tool: j.out.Tool, Location: j.out.Location, Flags: j.flags,
	}
}

func (j *job) area() bundle.Dirs {
	a := bundle.Dirs{Dir: j.dir()}
	for _, dir := range j.tree.Closure(j.root.Path) {
		a.Modules = append(a.Modules, relative(a.Dir, j.abs(dir)))
	}
	if j.runner != nil {
		a.DataDir = j.runner.DataDir()
	}
	return a
}

// pack gathers the root's part of the bundle. That of a plan which did not pass
// says only so.
func (j *job) pack(ctx context.Context) (err error) {
	if j.out.State() >= result.StateDenied {
		return nil
	}
	root := &bundle.Root{Sealed: j.facts(ctx), LockFile: bundle.File{Data: j.readLock()}}
	if root.Plan.Data, err = os.ReadFile(j.planFile); err == nil {
		root.Made, err = j.area().MadeSince(j.beforePlan)
	}
	if err != nil {
		return fmt.Errorf("seal the plan: %w", err)
	}
	if slices.ContainsFunc(j.root.BackendConfig, func(item string) bool { return secret.Named(strings.Split(item, "=")[0]) }) {
		j.out.Warnings = append(j.out.Warnings, "A saved plan remembers the credentials in `backend-config`, and apply will use those. "+
			"Give them in the environment if the job that applies has others.")
	}
	j.sealed = root
	return nil
}

func (s *session) seal(jobs []*job) error {
	parts := make([]bundle.Root, len(jobs))
	for i, j := range jobs {
		if parts[i].Root = j.root.Name; j.sealed != nil {
			parts[i] = *j.sealed
		}
	}
	data, err := bundle.Seal(parts, s.PlanKey)
	if err == nil {
		err = s.writeFile(s.abs(s.PlanFile), data, 0o644)
	}
	if err != nil {
		return fmt.Errorf("write the sealed plan %s: %w. Check `plan-file`", prose.Code(s.PlanFile), cause(err))
	}
	s.setOutput("plan-file", s.inWorkspace(s.PlanFile))
	return nil
}

func (s *session) unseal() error {
	if s.PlanFile == "" {
		return nil
	}
	file, err := os.Open(s.abs(s.PlanFile))
	if err != nil {
		return fmt.Errorf("open the sealed plan %s: %w. Download the artifact to that path first", prose.Code(s.PlanFile), cause(err))
	}
	defer file.Close()
	if s.bundle, err = bundle.Open(file, s.PlanKey); err != nil {
		return s.refuseBundle(err)
	}
	return nil
}

// noteUnapplied says which roots of the sealed plan the inputs leave out.
func (s *session) noteUnapplied(jobs []*job) {
	var left []string
	for _, part := range s.bundle {
		if !slices.ContainsFunc(jobs, func(j *job) bool { return j.root.Name == part.Root }) {
			left = append(left, part.Root)
		}
	}
	if len(left) > 0 {
		s.warn("the sealed plan also has %s, which this run does not apply", prose.Codes(left, 10))
	}
}

func (s *session) refuseBundle(why error) error {
	return result.Failf(result.ReasonNotReviewed, "Nothing was applied: %s is refused, because %v. Plan again.", prose.Code(s.PlanFile), why)
}

// matchSeal finds the root's part of the bundle and checks what can be checked
// before init. Only then does it write the lock file that the plan was made with.
func (j *job) matchSeal(ctx context.Context) error {
	if j.PlanFile == "" {
		return nil
	}
	i := slices.IndexFunc(j.bundle, func(part bundle.Root) bool { return part.Root == j.root.Name })
	if i < 0 {
		var names []string
		for _, part := range j.bundle {
			names = append(names, part.Root)
		}
		return result.Failf(result.ReasonPlanChanged, "The sealed plan is for %s, not for %s. Give both jobs the same root, `workspace` and `var-file`.",
			prose.Codes(names, 5), prose.Code(j.root.Name))
	}
	j.sealed = &j.bundle[i]
	now, lock := j.facts(ctx), j.sealed.LockFile.Data
	if slices.Equal(j.committedLock, lock) { // the plan was made in this very checkout
		now.Lock = j.sealed.Lock
	}
	if err := j.sealed.Refusal(now); err != nil {
		return err
	}
	j.flags = j.sealed.Flags
	if err := j.area().Check(j.sealed.Made); err != nil {
		return j.refuseBundle(err)
	}
	if len(lock) == 0 {
		return nil
	}
	return os.WriteFile(filepath.Join(j.dir(), lockFile), lock, 0o644)
}

// restore checks the rest, and puts the sealed plan and its files in place.
func (j *job) restore(ctx context.Context) error {
	now := j.facts(ctx)
	now.Lock = j.sealed.Lock
	if err := j.sealed.Refusal(now); err != nil {
		return err
	}
	if err := errors.Join(j.area().Restore(j.sealed.Made), os.WriteFile(j.planFile, j.sealed.Plan.Data, 0o600)); err != nil {
		return fmt.Errorf("unpack the sealed plan: %w", err)
	}
	return j.runner.Show(ctx, j.planFile, j.read)
}
