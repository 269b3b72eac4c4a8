package scope

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// Comparison is how a run's roots stand to those of its base.
type Comparison struct {
	Departures
	// Unplanned are the changed Terraform and Terragrunt files that no root of the run reads.
	Unplanned []string

	inBase      []roots.Root
	forerunners map[string][]string // by the new root's directory
}

// ForerunnersOf returns the directories that a new root may have been before, where no committed backend can tell.
func (c Comparison) ForerunnersOf(root roots.Root) []string { return c.forerunners[root.Path] }

// BaseHad reports whether the base had the root too.
func (c Comparison) BaseHad(root roots.Root) bool {
	return slices.ContainsFunc(c.inBase, root.SameEnvironment)
}

// Compare holds the selected roots against the base's, and those of the runs that failed since.
// No plan can show a state that is left behind: the tool never opens it. Without a base it finds nothing.
func Compare(ctx context.Context, repo Repository, request Request, selection Selection) (Comparison, error) {
	comparison, err := compare(ctx, repo, request, selection)
	if err != nil {
		return Comparison{}, change.Explain("find out whether the change leaves a state behind", err,
			"Give the job `contents: read`, or check out with `fetch-depth: 0`")
	}
	return comparison, nil
}

func compare(ctx context.Context, repo Repository, request Request, selection Selection) (Comparison, error) {
	pending, err := repo.Change.Files.Pending(ctx)
	if err != nil {
		return Comparison{}, err
	}
	if len(pending.Differences) == 0 {
		return Comparison{}, warnOfUnseenBase(ctx, repo)
	}
	if pending.Incomplete {
		repo.Notices.Warnf("some of the failed runs since the last successful one were not compared, so a state that only they " +
			"used goes unnoticed. Check out with `fetch-depth: 0`")
	}
	var left timeline
	compareWith := func(difference change.Difference) (sides, error) {
		compared, err := findSides(ctx, repo, request, selection, difference)
		if err != nil {
			return sides{}, err
		}
		departures, err := departuresSince(ctx, repo, request, compared, difference)
		left.add(departures, difference.Base.Commit)
		return compared, err
	}
	for _, fromRedRun := range pending.OfRedRuns() { // the base comes last
		if _, err := compareWith(fromRedRun); err != nil {
			return Comparison{}, err
		}
	}
	fromBase := pending.Differences[0]
	withBase, err := compareWith(fromBase)
	if err != nil {
		return Comparison{}, err
	}
	comparison := Comparison{Departures: left.Departures}
	comparison.Unplanned, err = findUnplanned(ctx, repo, request, selection, withBase, left.Removed, fromBase)
	if err != nil {
		return Comparison{}, err
	}
	comparison.inBase = withBase.inBoth()
	comparison.forerunners = forerunners(ctx, repo, among(withBase.added, pathsOf(selection.Chosen)), fromBase.Files)
	if !request.answersForRemovals() {
		comparison.Removed = nil
	}
	return comparison, nil
}

func departuresSince(ctx context.Context, repo Repository, request Request, all sides, difference change.Difference) (Departures, error) {
	doubtful := all.withoutUntouched(repo.Tree, difference.Files, request.Vars)
	before, after, err := readVersions(ctx, repo, doubtful, difference)
	if err != nil {
		return Departures{}, err
	}
	if all.discoveredBefore {
		doubtful.before = withoutUnitCode(doubtful, before, pathsOf(all.before))
		doubtful.before = wereRoots(doubtful, before, after, difference.Files)
	}
	doubtful.before = slices.DeleteFunc(doubtful.before, func(root roots.Root) bool { return before.Module(root.Path).Files == 0 })
	old := statesOf(doubtful.before, before, request.Vars)
	for i := range old {
		old[i].takeBackInputs(request, before, after)
	}
	return findDepartures(old, statesOf(doubtful.now, after, request.Vars)), nil
}

func warnOfUnseenBase(ctx context.Context, repo Repository) error {
	base, err := repo.Change.Bases.Base(ctx)
	if base.Exists && repo.InWorkflow {
		repo.Notices.Warnf("a root that is deleted or pointed at another state goes unnoticed, because the base is not in git " +
			"and there is no `github-token`. Give one, or check out with `fetch-depth: 0`")
	}
	return err
}

// readVersions returns the tree before and after the change, as far as the roots'
// backends go. After is as committed: a job may fill in a backend's placeholders.
func readVersions(ctx context.Context, repo Repository, doubtful sides, difference change.Difference) (before, after *roots.Tree, err error) {
	files := doubtful.filesToRead(repo.Tree, difference.Files)
	for {
		before, after, err = withVersions(ctx, repo, doubtful, difference, files)
		if err != nil || !repo.Tree.ReadsUnits() {
			return before, after, err
		}
		// Only the base's version of a unit tells which files that one read.
		more := without(doubtful.filesToRead(before, difference.Files), files)
		if len(more) == 0 {
			return before, after, nil
		}
		files = union(files, more)
	}
}

func withVersions(
	ctx context.Context, repo Repository, doubtful sides, difference change.Difference, files []string,
) (before, after *roots.Tree, err error) {
	if len(files) == 0 {
		return repo.Tree, repo.Tree, nil
	}
	fork, err := repo.Change.Bases.ForkPoint(ctx, difference.Base)
	if err != nil {
		return nil, nil, err
	}
	head, mayBeRewritten := repo.Change.Checkout.Committed(ctx)
	old := map[string]roots.Version{}
	committed := map[string]roots.Version{}
	for _, file := range files {
		isAdded := difference.Files[file] == change.Added
		if isAdded && doubtful.wereGiven(file) {
			continue // the job is for a new environment, which has no earlier state to leave
		}
		old[file] = roots.Version{}
		if !isAdded {
			old[file], err = repo.Change.Contents.File(ctx, fork, file)
		}
		if err == nil && mayBeRewritten {
			committed[file], err = repo.Change.Contents.File(ctx, head, file)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return repo.Tree.With(old), repo.Tree.With(committed), nil
}

// wereRoots keeps the directories that discovery took for roots, and that can have left a state.
func wereRoots(doubtful sides, before, after *roots.Tree, changed change.Listing) []roots.Root {
	return slices.DeleteFunc(doubtful.before, func(root roots.Root) bool {
		stays := slices.ContainsFunc(doubtful.now, func(now roots.Root) bool { return now.Path == root.Path })
		if stays || before.Module(root.Path).Backend != "" || slices.Contains(doubtful.search.listed, root.Path) {
			return false
		}
		if after.Module(root.Path).Files > 0 && !slices.Contains(doubtful.search.dropped, root.Path) {
			return true
		}
		// Whatever called it as a module has changed too, or else is broken now.
		wasModule := len(before.Discovery().OnlyRoots([]string{root.Path}, configDirs(changed))) == 0
		return wasModule || before.Discovery().IsAside(root.Path, doubtful.search.globs)
	})
}

func statesOf(all []roots.Root, tree *roots.Tree, vars []roots.Var) []State {
	states := make([]State, len(all))
	for i, root := range all {
		states[i] = State{Root: root, Backend: tree.Evaluator().Backend(root, vars)}
	}
	return states
}

// configDirs returns the directories in which the change touches a configuration file, sorted.
func configDirs(changed change.Listing) []string {
	dirs := map[string]bool{}
	for file := range changed {
		if roots.MayMakeRoot(path.Base(file)) && !isForeign(file) {
			dirs[path.Dir(file)] = true
		}
	}
	return slices.Sorted(maps.Keys(dirs))
}

// warnOfRootsLeftOut is for a change that starts to list the roots. Those with a backend are denied.
func warnOfRootsLeftOut(repo Repository, discovered []string, listed []roots.Root) {
	dirs := slices.DeleteFunc(slices.Clone(discovered), func(dir string) bool {
		isListed := slices.ContainsFunc(listed, func(root roots.Root) bool { return root.Path == dir })
		return isListed || repo.Tree.Module(dir).Backend != ""
	})
	if len(dirs) > 0 {
		repo.Notices.Warnf("the new list of `roots` leaves out %s, which will no longer be planned or checked", prose.Codes(dirs, 20))
	}
}
