package command

import (
	"context"
	"fmt"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/gate"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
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
	pull, err := s.change.PullRequest.Get(ctx)
	if pull != nil && !pull.Open { // a teardown has no branch left to check out
		return nil
	}
	if pull == nil && (w.HeadSHA == "" || number != w.PullRequest) {
		if err != nil {
			return change.Explain("find the pull request's head", err, "Give the job `pull-requests: read`")
		}
		s.notices.Warnf("without `github-token` nothing checks that the checkout is pull request %d's", number)
		return nil
	}
	if err := whyNotOwnCode(ctx, s, pull); err != nil {
		run.WrongCheckout = true
		return err
	}
	return nil
}

// whyNotOwnCode goes by the event alone if pull is nil.
func whyNotOwnCode(ctx context.Context, s *setup, pull *github.PullRequest) error {
	w := s.host.Workflow
	number := s.change.PullRequest.Number
	var heads []string
	if number == w.PullRequest && w.HeadSHA != "" {
		heads = append(heads, w.HeadSHA)
	}
	if pull != nil {
		heads = append(heads, pull.HeadSHA)
		if number == w.PullRequest && w.BaseRef != "" && w.BaseRef != pull.BaseRef {
			return fmt.Errorf("this run is for a merge into %s, and the pull request now goes into %s. A re-run keeps the old event: "+
				"push a commit, or close and reopen the pull request", prose.Code(w.BaseRef), prose.Code(pull.BaseRef))
		}
	}
	remedy := fmt.Sprintf("Give the checkout `ref: refs/pull/%d/merge`, if its code may run with this job's credentials", number)
	main := s.git(s.dir.Abs(s.change.Checkout.Folder))
	for _, dir := range plannedDirs(s) {
		repo := s.git(s.dir.Abs(dir))
		commit := repo.Commit(ctx, "HEAD")
		switch {
		case commit == "" && w.Event != "pull_request":
			s.notices.Warnf("without git nothing shows that the checkout is pull request %d's, and on this event it is not by default. %s", number, remedy)
		case commit == "", gate.HoldsAny(ctx, repo, heads):
		case gate.HoldsAny(ctx, main, heads) && isOfAnotherRepository(ctx, s, commit, heads[0]):
		default:
			return fmt.Errorf("the checkout in %s is %s, which is neither the head of pull request %d nor its test merge. %s",
				prose.Code(dir), prose.Code(commit[:min(len(commit), 7)]), number, remedy)
		}
	}
	return nil
}

func plannedDirs(s *setup) []string {
	if len(s.options.Roots) > 0 {
		return []string{s.change.Checkout.Folder}
	}
	var dirs []string
	for _, dir := range newRequest(s).Directories {
		dirs = append(dirs, literalPart(dir))
	}
	return dirs
}

// isOfAnotherRepository is for a job that checks out an application's pull request, and the infrastructure's code beside it.
func isOfAnotherRepository(ctx context.Context, s *setup, commit, head string) bool {
	if s.github == nil {
		return false
	}
	_, err := s.github.CompareFiles(ctx, commit, head)
	return github.NotFound(err)
}

// literalPart is the directory that a working-directory's glob starts in.
func literalPart(dir string) string {
	if !roots.IsGlob(dir) {
		return dir
	}
	literal, _ := doublestar.SplitPattern(dir)
	return literal
}
