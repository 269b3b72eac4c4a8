package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/tfwarden/tfwarden/internal/drift"
	"github.com/tfwarden/tfwarden/internal/guard"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
)

// describe puts what the plan does into the result.
func (j *job) describe(context.Context) error {
	var beside errgroup.Group // the two halves only read the plan
	beside.Go(func() error {
		return guarded(func() error {
			j.out.Undone, j.print = drift.Undone(j.plan, j.redactor()), review.FingerprintOf(j.plan, j.PlanKey)
			j.out.Fingerprint = j.print.Sum
			return nil
		})
	})
	return cmp.Or(guarded(func() error {
		j.redactor().Plan(j.plan, j.out)
		return nil
	}), beside.Wait())
}

// judge puts the plan before the guard and the policies.
func (j *job) judge(ctx context.Context) error {
	c := j.newCase()
	c.Reviewed = j.reviewed
	var err error
	if j.out.Destroys() > 0 {
		c.Rules, err = j.rules()
	}
	if err == nil && c.NeedsApproval(j.out) {
		if err = j.readApprovals(ctx, &c); err != nil {
			err = fmt.Errorf("the verdict needs the approvals, which cannot be read: %w. Give the job `pull-requests: read`, and run again", err)
		}
	}
	if err != nil {
		guard.Judge(j.out, guard.Case{}) // what could not be judged is blocked
		j.out.Guard.Help = nil
		return err
	}
	guard.Judge(j.out, c)
	for i := range j.out.Changes {
		j.out.Changes[i].Ruling = j.secrets.Scrub(j.out.Changes[i].Ruling) // it quotes the entry's reason
	}
	guard.OfferMoves(j.out, j.plan)
	return j.applyPolicy(ctx)
}

// newCase is the guard's case as far as it goes without the base.
func (s *session) newCase() guard.Case {
	c := guard.Case{
		Rules: guard.RulesFor(s.config, nil, guard.OwnConfig), Standing: s.AllowDestroy,
		ConfigName: s.configName, DefaultReason: "intended in the change of " + s.run.Time.Format("2006-01-02"),
	}
	if s.number() != 0 {
		c.DefaultReason = "intended in pull request " + strconv.Itoa(s.number())
	}
	return c
}

func (j *job) applyPolicy(ctx context.Context) error {
	if j.policy == nil {
		return nil
	}
	outcome, err := j.policy.Evaluate(ctx, j.planJSON.Bytes())
	if err != nil {
		return err
	}
	for _, f := range outcome.Findings {
		j.out.Policy = append(j.out.Policy, result.Violation{
			Deny: f.Deny, Rule: f.Rule, Address: j.secrets.Scrub(f.Address), Message: j.secrets.Scrub(f.Message),
		})
	}
	if len(outcome.Excepted) > 0 {
		j.out.Notes = append(j.out.Notes, "Policy rules skipped by an `exception`: "+prose.Codes(outcome.Excepted, 20)+".")
	}
	return nil
}
