package command

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/expiry"
	"github.com/tfwarden/tfwarden/internal/gate"
	"github.com/tfwarden/tfwarden/internal/publish"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/scope"
)

// runExpired lists the temporary environments that are due, as a matrix. With a gap
// in the list it fails, and still gives the matrix of those that it is sure of.
func runExpired(ctx context.Context, s *setup, run *result.Run) error {
	if s.github == nil {
		return errors.New("`command: expired` reads its records from GitHub. Give it `github-token`, and outside a workflow set `GITHUB_REPOSITORY`")
	}
	found, err := gate.Environments{GitHub: s.github, Notices: s.notices}.Find(ctx)
	if err != nil {
		return change.Explain("find the temporary environments", err, "Give the job `issues: read` and `pull-requests: read`")
	}
	inventory, doubts := expiry.Take(expiry.Facts{
		PullRequests: found.PullRequests,
		Edited:       found.Edited,
		Key:          s.options.PlanKey,
		Choice:       chosenEnvironments(s),
		Now:          nowOnGitHub(s),
	})
	run.Inventory = &inventory
	due := inventory.Due()
	setTeardowns(s.step.Outputs, due)
	if len(due) > expiry.MaxJobs {
		s.notices.Warnf("GitHub runs at most %d jobs from one matrix, so it has those that expire first. The next run lists the other %d",
			expiry.MaxJobs, len(due)-expiry.MaxJobs)
	}
	if workflow := s.host.Workflow; workflow.Active && !workflow.IsScheduled() && len(due) > 0 {
		s.notices.Warnf("this run is not scheduled, so a teardown in it destroys its environment even if that is in use again by then")
	}
	gaps := slices.Concat(found.Gaps, doubts)
	for _, gap := range gaps {
		s.notices.Warnf("%s", gap)
	}
	if len(gaps) > 0 {
		return errors.New("an environment may be missing from the list, for the reasons in the warnings. `matrix` has those that are known to be due")
	}
	return nil
}

func setTeardowns(outputs *publish.Outputs, due []result.Environment) {
	matrix, count := expiry.Matrix(due)
	outputs.Set("matrix", matrix)
	outputs.Set("count", strconv.Itoa(count))
}

func chosenEnvironments(s *setup) expiry.Choice {
	o := s.options
	var choice expiry.Choice
	if !slices.Equal(o.Roots, []string{scope.All}) {
		choice.Names = o.Roots
	}
	if o.Name != "" {
		choice.Names = []string{o.Name}
	}
	if o.NamesDirectories() {
		choice.Directories = s.dir.Clean(o.WorkingDirectory...)
	}
	return choice
}

// nowOnGitHub is one clock for the runner that writes an expiry and the one that reads it.
func nowOnGitHub(s *setup) time.Time {
	if now, isKnown := s.github.Now(); isKnown {
		return now.UTC()
	}
	return s.host.Now().UTC()
}

func expiredRefuses(o Options) []string {
	return when(slices.Contains(o.Roots, scope.Changed), "`command: expired` is about no change, so `roots` cannot be `changed`. Name the roots, or remove it.")
}
