package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/git"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
)

// recordComments returns our comments on a pull request, with what speaks against their records.
func (s *session) recordComments(ctx context.Context, number int) ([]review.Comment, error) {
	return s.comments.get(number, func() ([]review.Comment, error) {
		own, err := s.github.OwnComments(ctx, number)
		if err != nil {
			return nil, err
		}
		var edited map[int64]bool
		withRecords := slices.DeleteFunc(slices.Clone(own), func(c github.Comment) bool { return !review.HasRecords(c.Body) })
		if s.PlanKey == "" && len(withRecords) > 0 { // with a key the signature decides
			if edited, err = s.github.EditedByOthers(ctx, withRecords); err != nil {
				return nil, err
			}
		}
		comments := make([]review.Comment, len(own))
		for i, c := range own {
			comments[i] = review.Comment{Body: c.Body, UpdatedAt: c.UpdatedAt}
			if edited[c.ID] {
				comments[i].Doubt = "someone edited the plan comment"
			} else if !strings.HasSuffix(c.Author, "[bot]") {
				comments[i].Doubt = "the plan comment was posted with a personal token, whose owner can edit it unseen; set `plan-key`"
			}
		}
		return comments, nil
	})
}

// records returns a pull request's records for this root, and why others do not count.
func (j *job) records(ctx context.Context, number int) (trusted []result.Record, distrust []string, err error) {
	comments, err := j.recordComments(ctx, number)
	trusted, distrust = review.Records(comments, number, j.subject(), j.PlanKey)
	return trusted, distrust, err
}

func (j *job) subject() review.Subject {
	return review.Subject{Root: j.root.Name, Location: j.out.Location}
}

// leaveRecord puts the record of this plan into the result, for the comment.
func (j *job) leaveRecord(ctx context.Context) error {
	if j.number() == 0 || j.Workflow.Event == "merge_group" || !j.out.HasChanges() {
		return nil
	}
	pr, _ := j.pullRequest()
	if pr == nil || pr.Merged {
		if j.github != nil && pr == nil {
			j.out.Warnings = append(j.out.Warnings, "GitHub did not answer, so this plan leaves no record. Run it again, or apply will need `expect-fingerprint`.")
		}
		return nil
	}
	head := cmp.Or(j.Workflow.HeadSHA, pr.HeadSHA)
	obstacle := j.cannotStandFor(ctx, head)
	if obstacle != "" {
		j.out.Warnings = append(j.out.Warnings, "This plan cannot stand for an apply, because "+obstacle+". Apply will need `expect-fingerprint`.")
	}
	var earlier *result.Record
	if j.out.Destroys() > 0 {
		// Without the earlier record the destroys count as new, which only asks for more.
		records, _, _ := j.records(ctx, pr.Number)
		for i := range records {
			if earlier == nil || len(review.Posted(&records[i], j.print)) > len(review.Posted(earlier, j.print)) {
				earlier = &records[i]
			}
		}
	}
	j.out.Record = &result.Record{
		Root: j.root.Name, Location: j.out.Location, PullRequest: pr.Number, Branch: pr.BaseRef, Head: head,
		Passed: j.out.State() < result.StateDenied,
	}
	review.Fill(j.out.Record, j.print, earlier, obstacle == "", j.PlanKey)
	return nil
}

// carryRecord keeps a run that failed from voiding an approval.
func (j *job) carryRecord(ctx context.Context) {
	pr, _ := j.pullRequest()
	if pr == nil || ctx.Err() != nil {
		return
	}
	comments, _ := j.recordComments(ctx, pr.Number) // without them the destroys count as new
	records, _ := review.Records(comments, pr.Number, review.Subject{Root: j.root.Name, Location: cmp.Or(j.out.Location, review.AnyLocation)}, j.PlanKey)
	if len(records) == 1 && records[0].DestroySet != "" {
		j.out.Record = review.Carry(records[0], cmp.Or(j.Workflow.HeadSHA, pr.HeadSHA), j.PlanKey)
	}
}

// cannotStandFor says why this plan may not be that of the head's code, or is "".
func (j *job) cannotStandFor(ctx context.Context, head string) string {
	if j.PlanJSON != "" {
		return "it was given as `plan-json`"
	}
	repo := git.Repo{Dir: j.dir(), Environ: j.Environ}
	commit := repo.Commit(ctx, "HEAD")
	if commit == "" && j.Workflow.Event == "pull_request" {
		return "" // without git the checkout action unpacks the event's own commit
	}
	if parents := repo.Parents(ctx, commit); commit != head && (len(parents) != 2 || parents[1] != head) {
		return "the checkout is neither the pull request's head nor its test merge"
	}
	return ""
}

// hiddenLines are the marker and the records that a comment starts with.
func (s *session) hiddenLines(marker review.Marker) string {
	var records []result.Record
	for i := range s.run.Roots {
		if r := s.run.Roots[i].Record; r != nil && r.Head == marker.Head {
			records = append(records, *r)
		}
	}
	line, err := review.Encode(records)
	if err != nil {
		s.warn("%v, so apply will need `expect-fingerprint`. Split the roots over several jobs", err)
	}
	return marker.String() + line
}

// findLanded returns the pull requests that the commits since the base came from.
func (s *session) findLanded(ctx context.Context) ([]github.PullRequest, error) {
	b, err := s.base()
	if err != nil || s.github == nil {
		return nil, err
	}
	head := s.commit(ctx)
	var commits []string
	if b.commit != "" {
		comparison, err := s.github.Compare(ctx, b.commit, head)
		if err != nil {
			return nil, fmt.Errorf("list the commits since the base: %w", err)
		}
		commits = comparison.Commits
	}
	return s.github.MergedInto(ctx, s.Workflow.Branch(), append(commits, head), s.Workflow.Event == "push" || s.Workflow.Merged)
}
