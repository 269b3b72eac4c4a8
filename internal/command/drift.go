package command

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/drift"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/scope"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// runDrift plans the roots side by side, and reads from each plan what has drifted.
func runDrift(ctx context.Context, s *setup, run *result.Run) error {
	selection, err := selectRoots(ctx, s)
	if err != nil {
		return err
	}
	if len(selection.Chosen) == 0 && newRequest(s).IsAll() {
		return scope.NoRoots(newRepository(s))
	}
	several := len(selection.Chosen) > 1
	src := newSource(ctx, s, several, false)
	plan := func(ctx context.Context, r *rootRun) (err error) {
		r.planned, err = src.plan(ctx, r)
		return err
	}
	offerer := newOfferer(s, newGuard(s, run.Time).Rulebook, several)
	var unmanaged unmanagedObjects
	check := func(r *rootRun) {
		if r.draft.Failure != nil {
			return
		}
		tool := cmp.Or(r.dir.Tool(), s.options.Tool, terraform.Terraform)
		rules := driftRules(s.options, s.config, r.root, tool)
		if s.tree.Module(r.root.Path).Unit != nil {
			rules.Place.Apply = unitApplyCommand(r.root)
		}
		rules.Place.UsesMocks = r.planned.Preview != ""
		rules.OfOthers = unmanaged[r.root.Name].OfOthers
		redactor := r.startPrinting()
		redactor.Plan(r.planned.Plan, r.draft)
		r.draft.Drift = drift.Check(r.planned.Plan, rules, redactor)
		r.draft.Warnings = append(r.draft.Warnings, drift.BlindSpots(r.planned.Plan, rules.Ignore, lifecyclesOf(s.tree, r))...)
		if r.draft.HasChanges() && !rules.Place.UsesMocks && offersRevert(s.options, s.host.Workflow) {
			offerer.offerRevert(r)
		}
		unmanaged[r.root.Name].AddTo(r.draft.Drift) // after the offer: no apply takes them away
	}
	runs := openRoots(s, src.planner, selection.Chosen, several)
	compare := func() { unmanaged = findUnmanaged(ctx, s, runs, selection.Known) }
	run.Roots = sideBySide(ctx, s, runs, phases{initialise: src.initialise, plan: plan, compare: compare, conclude: check})
	return nil
}

// lifecyclesOf finds the ignore_changes of a root's resources. It cannot look into a module that is downloaded.
func lifecyclesOf(tree *roots.Tree, r *rootRun) func(address string) drift.Lifecycle {
	installed := r.dir.Installed()
	return func(address string) drift.Lifecycle {
		block, entries := tree.Blocks().Trail(r.root.Path, address, installed).IgnoreChanges()
		return drift.Lifecycle{Block: block.File + ":" + strconv.Itoa(block.Line), Entries: entries}
	}
}

// offersRevert reports whether the check keeps an issue, and makes the plan that a comment there would.
func offersRevert(o Options, w *actions.Workflow) bool {
	keepsIssue := o.Issue && o.GitHubToken != "" && w.IsOnDefaultBranch() && w.PullRequest == 0
	return keepsIssue && !o.RefreshOnly && o.PlanJSON == ""
}

func driftRules(o Options, file config.File, root roots.Root, tool terraform.Name) drift.Rules {
	place := drift.Place{
		Root:       root.Name,
		ConfigName: file.NameInRepository(),
		Apply:      applyCommand(root, tool),
		Inputs:     len(root.BackendConfig)+len(o.Vars) > 0,
	}
	return drift.Rules{RefreshOnly: o.RefreshOnly, Ignore: driftIgnores(file, root.Name), Place: place}
}

// driftIgnores returns what the config takes out of a root's drift check.
func driftIgnores(file config.File, root string) []config.Ignore {
	var ignores []config.Ignore
	for _, entry := range file.Drift.Ignore {
		if config.Concerns(entry.Root, root) {
			ignores = append(ignores, entry)
		}
	}
	for _, entry := range file.Volatile {
		if config.Concerns(entry.Root, root) && len(entry.Attributes) > 0 {
			ignores = append(ignores, config.Ignore(entry))
		}
	}
	return ignores
}

// applyCommand is how a person would apply the root from the top of the repository.
func applyCommand(root roots.Root, tool terraform.Name) []string {
	var words []string
	if root.Workspace != "" {
		words = append(words, "TF_WORKSPACE="+root.Workspace)
	}
	words = append(words, string(tool))
	if root.Path != "." {
		words = append(words, "-chdir="+root.Path)
	}
	words = append(words, "apply")
	for _, file := range root.VarFiles {
		words = append(words, "-var-file="+file)
	}
	return words
}

func unitApplyCommand(root roots.Root) []string {
	dir := root.Path
	root.Path = "."
	words := applyCommand(root, "terragrunt")
	return slices.Insert(words, slices.Index(words, "apply"), "--working-dir", dir, "run", "--")
}

func driftRefuses(o Options) []string {
	return slices.Concat(
		when(o.Destroy || len(o.Replace) > 0,
			"`destroy` and `replace` would make a drift check report what they cause. Remove them, or use `command: plan`."),
		when(o.Unmanaged.IsOn() && o.PlanJSON != "", "`unmanaged` runs a query, and with `plan-json` no tool runs. Remove one of them."),
		when(o.PageAfter != nil && (o.PagerDutyKey == "" || !o.Issue),
			"`page-after` pages when nobody takes the drift issue, so it needs `pagerduty-key` and `issue: true`."),
	)
}
