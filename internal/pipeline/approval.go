package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/guard"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
)

// relevantPullRequests are this run's own pull request, or those that it lands.
func (s *session) relevantPullRequests() ([]github.PullRequest, error) {
	if s.number() == 0 {
		return s.landed()
	}
	pr, err := s.pullRequest()
	if pr == nil {
		return nil, err
	}
	return []github.PullRequest{*pr}, nil
}

// readApprovals fills in who approved which destroy, from the reviews as they are now.
func (j *job) readApprovals(ctx context.Context, c *guard.Case) error {
	pulls, err := j.relevantPullRequests()
	if err != nil {
		return err
	}
	var why []string
	if len(pulls) == 0 {
		why = []string{"This run has no pull request to read approvals from: give `pr-number` and a token."}
	}
	c.Approved = map[string]string{}
	for _, pr := range pulls {
		records, distrust, err := j.records(ctx, pr.Number)
		if err != nil {
			return err
		}
		for _, doubt := range distrust {
			why = append(why, "An earlier plan does not count: "+doubt+".")
		}
		for i := range records {
			posted := review.Posted(&records[i], j.print)
			if len(posted) == 0 {
				continue
			}
			approver, rejected, err := j.approver(ctx, c.Rules, pr, &records[i])
			if err != nil {
				return err
			}
			why = append(why, rejected...)
			for i := 0; approver != "" && i < len(posted); i++ {
				c.Approved[posted[i]] = approver
			}
		}
	}
	slices.Sort(why)
	c.Why = strings.Join(slices.Compact(why), " ")
	return nil
}

// approver returns someone whose approval covers a record, or why nobody's does.
func (s *session) approver(ctx context.Context, rules guard.Rules, pr github.PullRequest, r *result.Record) (string, []string, error) {
	reviews, err := s.reviews.get(pr.Number, func() ([]github.Review, error) { return s.github.Reviews(ctx, pr.Number) })
	if err != nil {
		return "", nil, err
	}
	plain := make([]guard.Review, len(reviews))
	for i, r := range reviews {
		plain[i] = guard.Review(r)
	}
	logins, rejected := rules.Approvals(plain, pr.Author, r.Since)
	for _, login := range logins {
		canWrite, err := s.writers.get(login, func() (bool, error) { return s.github.CanWrite(ctx, login) })
		if err != nil || canWrite {
			return login, nil, err
		}
		rejected = append(rejected, fmt.Sprintf("%s has no write access.", prose.Code(login)))
	}
	return "", rejected, nil
}
