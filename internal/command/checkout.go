package command

import (
	"context"
	"fmt"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/gate"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// checkOwnCode fails a run for an open pull request whose checkout is not that
// pull request's, and keeps it from posting there. On issue_comment and
// pull_request_target the checkout action takes the target, which has no changes.
func checkOwnCode(ctx context.Context, s *setup, run *result.Run) error {
	w := s.host.Workflow
	number := s.change.PullRequest.Number
	// Under act the event is made up, and the checkout is the developer's own.
	if number == 0 || !w.Active || w.Act || w.Merged || w.Event == "merge_group" || s.options.PlanJSON != "" {
		return nil
	}
	requests := background{log: s.log}
	defer requests.wait()
	requests.start(func() { _, _ = s.change.Bases.Base(ctx) }) // it is the next thing that such a run asks for
	pull, err := s.change.PullRequest.Get(ctx)
	if pull != nil && !pull.Open { // a teardown has no branch left to check out
		return nil
	}
	own := gate.OwnCodeOf(number, w, pull)
	if len(own.Heads) == 0 {
		if err != nil {
			return change.Explain("find the pull request's head", err, "Give the job `pull-requests: read`")
		}
		s.notices.Warnf("without `github-token` nothing checks that the checkout is pull request %d's", number)
		return nil
	}
	if err := whyNotOwnCode(ctx, s, own, pull); err != nil {
		run.WrongCheckout = true
		return err
	}
	return nil
}

// whyNotOwnCode goes by the event alone if pull is nil.
func whyNotOwnCode(ctx context.Context, s *setup, own gate.OwnCode, pull *github.PullRequest) error {
	w := s.host.Workflow
	if pull != nil && own.Number == w.PullRequest && w.BaseRef != "" && w.BaseRef != pull.BaseRef {
		return fmt.Errorf("this run is for a merge into %s, and the pull request now goes into %s. A re-run keeps the old event: "+
			"push a commit, or close and reopen the pull request", prose.Code(w.BaseRef), prose.Code(pull.BaseRef))
	}
	main := own.Inspect(ctx, s.git(s.dir.Abs(s.change.Checkout.Folder)))
	for _, dir := range plannedDirs(s.options, s.change.Checkout.Folder) {
		planned := main
		if dir != s.change.Checkout.Folder {
			planned = own.Inspect(ctx, s.git(s.dir.Abs(dir)))
		}
		if planned.Commit == "" && w.Event != "pull_request" {
			s.notices.Warnf("without git nothing shows that the checkout is pull request %d's, and on this event it is not by default. %s",
				own.Number, own.Remedy())
		}
		if err := own.WhyNot(dir, planned, main); err != nil {
			return err
		}
	}
	return nil
}

func plannedDirs(o Options, checkoutFolder string) []string {
	if len(o.Roots) > 0 {
		return []string{checkoutFolder}
	}
	var dirs []string
	for _, dir := range o.WorkingDirectory {
		dirs = append(dirs, literalPart(dir))
	}
	return dirs
}

// literalPart is the directory that a working-directory's glob starts in.
func literalPart(dir string) string {
	if !config.IsGlob(dir) {
		return dir
	}
	literal, _ := doublestar.SplitPattern(dir)
	return literal
}
