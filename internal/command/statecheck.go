package command

import (
	"context"
	"fmt"
	"slices"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/env"
	"github.com/tfwarden/tfwarden/internal/gate"
	"github.com/tfwarden/tfwarden/internal/planner"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/scope"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// stateCheck looks at which state a root was planned against, which the plan itself does not say.
type stateCheck struct {
	comparison scope.Comparison
	removals   removals
	guard      gate.Guard
	tree       *roots.Tree
	dir        workdir.Dir
	change     change.Change
	hasTool    bool
	// variesByJob says that something beside the repository can point one root name at several states.
	variesByJob bool
}

func newStateCheck(s *setup, cover covered, guard gate.Guard) stateCheck {
	return stateCheck{
		comparison:  cover.Comparison,
		removals:    cover.removals,
		guard:       guard,
		tree:        s.tree,
		dir:         s.dir,
		change:      s.change,
		hasTool:     s.options.PlanJSON == "",
		variesByJob: variesByJob(s.options, s.environ),
	}
}

func variesByJob(o Options, environ []string) bool {
	isSet := func(name string) bool { return env.Get(environ, name) != "" }
	byInputs := o.Name != "" || o.Label != "" || len(o.BackendConfig)+len(o.VarFiles) > 0
	return byInputs || slices.ContainsFunc([]string{"TF_CLI_ARGS", "TF_CLI_ARGS_init"}, isSet)
}

// judge denies a root that leaves its state behind, and warns of one that should have had a state.
func (c stateCheck) judge(ctx context.Context, r *rootRun, planned planner.Planned) error {
	if !c.hasTool {
		return nil
	}
	if err := c.judgeDepartures(ctx, r); err != nil {
		return err
	}
	isEmpty := len(planned.Plan.Managed)+len(planned.Plan.Drift) == 0
	if isEmpty && len(c.comparison.MovesOf(r.root)) == 0 && result.Count(r.draft.Changes).Add > 0 {
		return c.judgeEmptyState(ctx, r)
	}
	return nil
}

// judgeUnplanned does the same with no plan, and so with no lock.
func (c stateCheck) judgeUnplanned(ctx context.Context, r *rootRun) error {
	if err := c.judgeDepartures(ctx, r); err != nil {
		return err
	}
	if len(c.comparison.RenamesOf(r.root)) == 0 || len(c.comparison.MovesOf(r.root)) > 0 {
		return nil
	}
	held, err := planner.ReadInventory(ctx, r.dir)
	if err != nil || !held.IsEmpty() {
		return err
	}
	return c.judgeEmptyState(ctx, r)
}

// judgeDepartures holds the root's state against those that the change leaves.
func (c stateCheck) judgeDepartures(ctx context.Context, r *rootRun) error {
	if err := c.takeOver(ctx, r); err != nil {
		return err
	}
	for _, move := range c.comparison.MovesOf(r.root) {
		both := c.readBoth(ctx, r, move)
		isCopy, err := c.guard.JudgeRelocation(ctx, r.draft, both, c.namesState(ctx, r.root))
		if err != nil {
			return err
		}
		if isCopy {
			r.noteCopy(both, nil)
		}
	}
	return nil
}

// judgeEmptyState is for a root that creates everything, though its settings show no move.
func (c stateCheck) judgeEmptyState(ctx context.Context, r *rootRun) error {
	renames := c.comparison.RenamesOf(r.root)
	if len(renames) > 0 && c.mayFollowName(ctx, r.root) {
		return c.judgeRenames(ctx, r, renames)
	}
	if len(renames) > 0 || c.comparison.BaseHad(r.root) {
		const warning = "The state is empty, though the base has this root, so the plan creates everything. " +
			"If the root was ever applied, this is the wrong state: check the backend's settings, the workspace and the credentials."
		r.draft.Warnings = slices.Insert(r.draft.Warnings, 0, warning)
	}
	if dirs := c.comparison.ForerunnersOf(r.root); len(dirs) > 0 {
		warning := "The state is empty, so the plan creates everything. The backend is generated, so nothing shows whether this root was " +
			prose.Codes(dirs, 5) + " before. If it was, this is the wrong state: give it the old one, or copy that with `init -migrate-state`."
		r.draft.Warnings = slices.Insert(r.draft.Warnings, 0, warning)
	}
	return nil
}

// mayFollowName reports whether a rename can change the root's state unseen. If not, an empty one was empty before.
func (c stateCheck) mayFollowName(ctx context.Context, root roots.Root) bool {
	return root.Workspace != "" || c.tree.Evaluator().Backend(root, nil).Inexact || c.namesState(ctx, root)
}

func (c stateCheck) judgeRenames(ctx context.Context, r *rootRun, renames []scope.Move) error {
	for _, rename := range renames {
		relocation := relocationOf(rename)
		relocation.RenamedFrom = rename.From.Root.Path
		if rename.From.Root.Path == r.root.Path {
			relocation.RenamedFrom = rename.From.Root.Name
		}
		if _, err := c.guard.JudgeRelocation(ctx, r.draft, relocation, c.namesState(ctx, r.root)); err != nil {
			return err
		}
	}
	return nil
}

func relocationOf(move scope.Move) gate.Relocation {
	return gate.Relocation{Differs: move.Differs, OldState: gate.OldState{Since: move.Since, NextSince: move.NextSince}}
}

func (c stateCheck) readBoth(ctx context.Context, r *rootRun, move scope.Move) gate.Relocation {
	relocation := relocationOf(move)
	var err error
	relocation.New, err = planner.ReadInventory(ctx, r.dir)
	if err != nil {
		relocation.Unread = fmt.Errorf("the new one was not read: %w", err)
	}
	if relocation.New.IsEmpty() {
		return relocation // whatever the old one holds, this is no migration
	}
	relocation.Old, err = planner.ReadInventoryAt(ctx, r.dir, move.From.Portable(c.dir.Abs), move.From.Root.Workspace)
	if err != nil {
		relocation.Unread = fmt.Errorf("the old one was not read: %w", err)
	}
	return relocation
}

// settlesMove reports whether a root that has passed may have done so with a move. A sealed plan's was judged by the job that made it.
func (c stateCheck) settlesMove(ctx context.Context, root roots.Root, sealed bool) bool {
	if !sealed {
		return len(c.comparison.MovesOf(root)) > 0
	}
	base, _ := c.change.Bases.Base(ctx) // without it nothing is settled
	return base.Pushed
}

// namesState reports whether consent must name the root's state: whether another
// job can have the same root name for another state.
func (c stateCheck) namesState(ctx context.Context, root roots.Root) bool {
	backend := c.tree.Evaluator().Backend(root, nil)
	if c.variesByJob || backend.UsesVariables || !(scope.State{Root: root, Backend: backend}).NamesItself() {
		return true
	}
	module := c.tree.Module(root.Path)
	return module.Backend != "" && c.change.IsGenerated(ctx, module.BackendFile)
}

// guardedPlan is what the guard needs of a root's plan.
func (c stateCheck) guardedPlan(ctx context.Context, r *rootRun, planned planner.Planned, fingerprint review.Fingerprint) gate.Plan {
	return gate.Plan{Plan: planned.Plan, Fingerprint: fingerprint, NamesState: r.draft.Destroys() > 0 && c.namesState(ctx, r.root)}
}
