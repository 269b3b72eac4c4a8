package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

var labels = map[result.State]github.Label{
	result.StateNoChanges: {Name: "tfwarden:no-changes", Color: "0e8a16", Description: "The plan changes nothing"},
	result.StateChanges:   {Name: "tfwarden:changes", Color: "1d76db", Description: "The plan destroys nothing"},
	result.StateDestroy:   {Name: "tfwarden:destroy", Color: "d93f0b", Description: "The plan destroys something, with consent"},
	result.StateDenied:    {Name: "tfwarden:denied", Color: "b60205", Description: "The guard or a policy denies the plan"},
	result.StateError:     {Name: "tfwarden:error", Color: "5319e7", Description: "The plan failed"},
}

// identity tells this run's comment from those of other matrix legs. It holds
// no credential, and no `var`, whose values may be secret or new on every push.
func (s *session) identity() string {
	var dirs, backend []string
	for _, dir := range s.WorkingDirectory {
		dirs = append(dirs, s.inWorkspace(dir))
	}
	for _, item := range s.BackendConfig {
		if locator := terraform.Locator(item); locator != "" {
			backend = append(backend, locator)
		}
	}
	names, name := s.Roots, s.Tool
	if s.selectsWhole() || s.Command == result.CommandReport { // a matrix and one job share their comment
		names, name = []string{allRoots}, ""
	}
	parts := []string{string(s.run.Command), s.Label, s.Name, s.Workspace, s.PlanJSON, string(name), strconv.FormatBool(s.Destroy)}
	for _, list := range [][]string{dirs, names, s.VarFiles, backend, s.Targets} {
		parts = append(parts, strings.Join(list, "\n"))
	}
	return review.ID(parts...)
}

func (s *session) number() int { return cmp.Or(s.PullRequest, s.Workflow.PullRequest) }

// fetchPullRequest returns the run's pull request as it is now, or nil if there
// is none or no way to ask.
func (s *session) fetchPullRequest(ctx context.Context) (*github.PullRequest, error) {
	if s.github == nil || s.number() == 0 {
		return nil, nil
	}
	pr, err := s.github.PullRequest(ctx, s.number())
	if err != nil {
		return nil, err
	}
	return &pr, nil
}

// cannotWrite says why nothing can be written to GitHub, or is nil.
func (s *session) cannotWrite() error {
	switch api := s.Workflow.APIURL; {
	case s.github == nil:
		return errors.New("there is no `github-token`")
	case s.Workflow.Act && (api == "" || strings.Contains(api, "//api.github.com")) && s.variable("TFWARDEN_PUBLISH") != "true":
		return errors.New("act runs with your own token. Set `TFWARDEN_PUBLISH=true` to write to github.com all the same")
	}
	return nil
}

func explainWrite(what string, err error, permission string) error {
	if github.Forbidden(err) {
		return fmt.Errorf("%s: %w. The job needs `%s: write`, which runs for forks never get", what, err, permission)
	}
	return fmt.Errorf("%s: %w", what, err)
}

// tellPullRequest keeps the comment and the labels current.
func (s *session) tellPullRequest(ctx context.Context) error {
	switch s.run.Command {
	case result.CommandRoots:
		return nil
	case result.CommandApply:
		return s.tellOfApply(ctx)
	}
	wantsLabels := s.Labels && s.run.Command == result.CommandPlan
	if s.number() == 0 || s.Workflow.Event == "merge_group" || s.run.Reason() == result.ReasonCancelled || s.Comment == CommentNever && !wantsLabels {
		return nil
	}
	const notPosted = "nothing was posted on the pull request"
	if err := s.cannotWrite(); err != nil {
		return fmt.Errorf("%s: %w", notPosted, err)
	}
	pr, err := s.fetchPullRequest(ctx) // anew: planning takes time
	if err != nil {
		return explainWrite(notPosted, err, "pull-requests")
	}
	if head := s.Workflow.HeadSHA; pr.Merged || head != "" && head != pr.HeadSHA && pr.Number == s.Workflow.PullRequest {
		s.Log.Print("The pull request has a newer commit or is merged, so its comment and labels are left alone.")
		return nil
	}
	comments, err := s.github.OwnComments(ctx, pr.Number)
	if err != nil {
		return explainWrite(notPosted, err, "pull-requests")
	}
	marker := review.Marker{ID: s.identity(), Command: s.run.Command, State: s.run.State(), Head: pr.HeadSHA}
	if err := s.comment(ctx, pr, marker, comments); err != nil {
		s.warn("%v", explainWrite("the comment was not posted", err, "pull-requests"))
	}
	if !wantsLabels {
		return nil
	}
	if err := s.label(ctx, pr, review.WorstState(marker, bodies(comments))); err != nil {
		return explainWrite("the labels were not updated", err, "pull-requests")
	}
	return nil
}

// tellOfApply posts a comment of its own on each pull request that the run
// lands. It edits none: the plan's comment is the record of what was reviewed.
func (s *session) tellOfApply(ctx context.Context) error {
	if s.Comment == CommentNever || s.run.State() == result.StateNoChanges || s.github == nil {
		return nil
	}
	const notPosted = "the result was not posted"
	if err := s.cannotWrite(); err != nil {
		return fmt.Errorf("%s: %w", notPosted, err)
	}
	if ctx.Err() != nil { // how far a cancelled apply came is worth a last try
		var stop func()
		ctx, stop = context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer stop()
	}
	pulls, err := s.relevantPullRequests()
	marker := review.Marker{ID: s.identity(), Command: result.CommandApply, State: s.run.State(), Head: s.Workflow.SHA}.String() +
		review.AppliedLine(s.run.Roots)
	for _, pr := range pulls {
		posted, failed := s.github.CreateComment(ctx, pr.Number, marker+report.Markdown(s.run, report.CommentBytes-len(marker)))
		s.setOutput("comment-url", posted.URL)
		err = cmp.Or(err, failed)
	}
	if err != nil {
		return explainWrite(notPosted, err, "pull-requests")
	}
	return nil
}

func bodies(comments []github.Comment) []string {
	texts := make([]string, len(comments))
	for i, c := range comments {
		texts[i] = c.Body
	}
	return texts
}

func (s *session) comment(ctx context.Context, pr *github.PullRequest, marker review.Marker, comments []github.Comment) error {
	existing := slices.IndexFunc(comments, func(c github.Comment) bool {
		m, ok := review.ParseMarker(c.Body)
		return ok && m.ID == marker.ID
	})
	if s.Comment == CommentNever || s.Comment == CommentChanges && existing < 0 && marker.State == result.StateNoChanges {
		return nil
	}
	hidden := s.hiddenLines(marker)
	body := hidden + report.Markdown(s.run, report.CommentBytes-len(hidden))

	var (
		posted github.Comment
		err    error
	)
	if existing >= 0 {
		posted, err = s.github.EditComment(ctx, comments[existing].ID, body)
	}
	if existing < 0 || github.NotFound(err) {
		posted, err = s.github.CreateComment(ctx, pr.Number, body)
	}
	s.setOutput("comment-url", posted.URL)
	return err
}

func (s *session) label(ctx context.Context, pr *github.PullRequest, state result.State) error {
	var errs []error
	for _, other := range slices.Sorted(maps.Keys(labels)) {
		label := labels[other]
		has := slices.ContainsFunc(pr.Labels, func(name string) bool { return strings.EqualFold(name, label.Name) })
		if other == state && !has {
			errs = append(errs, s.github.AddLabel(ctx, pr.Number, label))
		} else if other != state && has {
			errs = append(errs, s.github.RemoveLabel(ctx, pr.Number, label.Name))
		}
	}
	return errors.Join(errs...)
}
