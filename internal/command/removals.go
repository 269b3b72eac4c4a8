package command

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tfwarden/tfwarden/internal/gate"
	"github.com/tfwarden/tfwarden/internal/redact"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/scope"
)

// removal is a state whose root the change deletes.
type removal struct {
	scope.Departure
	known     gate.OldState // before any state was read
	verdict   result.Root
	takenOver atomic.Bool // a new root has turned out to hold a copy of the state

	mu         sync.Mutex
	lookalikes []string // see gate.OldState
}

func (r *removal) noteLookalike(root roots.Root) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lookalikes = append(r.lookalikes, root.Name)
}

// explained is the verdict with its advice, once the new roots have run.
func (r *removal) explained() result.Root {
	known := r.known
	known.Lookalikes = slices.Sorted(slices.Values(r.lookalikes))
	verdict := r.verdict
	known.Explain(&verdict)
	return verdict
}

type removals []*removal

func judgeRemovals(ctx context.Context, s *setup, guard gate.Guard, departures []scope.Departure, chosen []roots.Root) (removals, error) {
	var judged removals
	for _, left := range departures {
		verdict := result.Root{Name: left.From.Root.Name, Path: left.From.Root.Path, Removed: true}
		known := oldStateOf(s.options, left, chosen)
		if err := guard.JudgeRemoval(ctx, &verdict, known); err != nil {
			return nil, err
		}
		redact.Root(&verdict, s.secrets, s.secrets)
		judged = append(judged, &removal{Departure: left, known: known, verdict: verdict})
	}
	return judged, nil
}

func oldStateOf(o Options, left scope.Departure, chosen []roots.Root) gate.OldState {
	opensStates := o.PlanJSON == "" && (o.Command == result.CommandPlan || o.Command == result.CommandApply)
	isAnotherJobs := func(newcomer roots.Root) bool { return !slices.ContainsFunc(chosen, newcomer.SameEnvironment) }
	return gate.OldState{
		Since:        left.Since,
		NextSince:    left.NextSince,
		MayHaveMoved: len(left.Newcomers) > 0,
		SeesCopies:   opensStates && !slices.ContainsFunc(left.Newcomers, isAnotherJobs),
		HadNoBackend: left.From.Backend.Type == "",
	}
}

// results has one for each root that is really gone.
func (all removals) results() []result.Root {
	var results []result.Root
	for _, removed := range all {
		earlier := slices.IndexFunc(results, func(other result.Root) bool { return other.Name == removed.verdict.Name })
		switch {
		case removed.takenOver.Load():
		case earlier < 0:
			results = append(results, removed.explained())
		case !removed.verdict.Passes(): // it has left two states, and the worse verdict counts
			results[earlier] = removed.explained()
		}
	}
	return results
}
