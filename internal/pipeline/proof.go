package pipeline

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// authorise demands a proof of review, and then judges the plan again.
func (j *job) authorise(ctx context.Context) error {
	if !j.out.HasChanges() {
		return nil
	}
	if err := j.checkSuperseded(); err != nil {
		return err
	}
	d, err := j.prove(ctx)
	if err != nil {
		return fmt.Errorf("find out whether this plan was reviewed: %w. Give the job `pull-requests: read` and `contents: read`, and run again", err)
	}
	j.reviewed = d.Proof
	if err := j.judge(ctx); err != nil {
		return err
	}
	if d.Reason == "" && j.out.Blocked() == 0 {
		return nil // a policy or a limit that denies it says so itself
	}
	// Consent cannot be added to a change that is merged.
	j.out.Guard.Help = slices.DeleteFunc(j.out.Guard.Help, func(h result.Help) bool { return len(h.Items) > 0 })
	if len(d.Unreviewed) > 0 {
		j.advise(result.Help{Text: "Nobody reviewed these changes as they are now:", Items: d.Unreviewed})
	}
	j.advise(j.wayOn("If this plan is right, apply it on this branch with these inputs:", j.out, j.print))
	if d.Reason == "" {
		return nil
	}
	return &result.Failure{Reason: d.Reason, Message: strings.TrimSpace("Nothing was applied. " + strings.Join(d.Why, " "))}
}

func (j *job) prove(ctx context.Context) (review.Decision, error) {
	switch {
	case len(j.ExpectFingerprint) > 0 && !review.Expected(j.print, j.ExpectFingerprint):
		return review.Decision{Reason: result.ReasonPlanChanged, Why: []string{
			"This plan is not the one that `expect-fingerprint` names. A fingerprint also depends on `plan-key`.",
		}}, nil
	case j.sealed != nil:
		j.proof = "Applied from a sealed plan."
		d := review.Decision{Proof: map[string]string{}}
		for _, item := range j.print.Items {
			d.Proof[item.Name] = "passed the guard when the plan was sealed"
		}
		return d, nil
	case len(j.ExpectFingerprint) > 0:
		j.proof = "Applied on the strength of `expect-fingerprint`."
		return review.Decision{}, nil
	}
	pulls, err := j.landed()
	if err != nil {
		return review.Decision{}, err
	}
	merged := make([]review.Merged, len(pulls))
	for i, pr := range pulls {
		comments, err := j.recordComments(ctx, pr.Number)
		if err != nil {
			return review.Decision{}, err
		}
		merged[i] = review.Merged{Number: pr.Number, Head: pr.HeadSHA, Branch: pr.BaseRef, Applied: review.Applied(comments, j.subject())}
		merged[i].Records, merged[i].Distrust = review.Records(comments, pr.Number, j.subject(), j.PlanKey)
	}
	d := review.Decide(j.print, merged)
	j.proof = sentence(strings.Join(slices.Compact(slices.Sorted(maps.Values(d.Proof))), ", "))
	return d, nil
}

// wayOn gives the inputs that apply a plan which a person has read.
func (j *job) wayOn(text string, root *result.Root, p review.Fingerprint) result.Help {
	help := result.Help{Text: text, Language: "yaml", Items: []string{"command: apply"}}
	if len(j.run.Roots) > 1 {
		help.Items = append(help.Items, "roots: "+strconv.Quote(j.root.Name)+" # in place of any working-directory")
	}
	if j.PlanFile != "" {
		help.Items = append(help.Items, `plan-file: ""`)
	}
	if j.flags.Destroy {
		help.Items = append(help.Items, "destroy: true")
	}
	for i, addresses := range [][]string{j.flags.Targets, j.flags.Replace} {
		if len(addresses) > 0 {
			help.Items = append(help.Items, []string{"target", "replace"}[i]+": |\n  "+strings.Join(addresses, "\n  "))
		}
	}
	help.Items = append(help.Items, "expect-fingerprint: "+strconv.Quote(p.Sum[:review.MinFingerprint]))
	if root.Destroys() == 0 {
		return help
	}
	if pulls, _ := j.relevantPullRequests(); len(pulls) > 0 { // where approvals are read
		help.Items = append(help.Items, "pr-number: "+strconv.Itoa(pulls[len(pulls)-1].Number))
	}
	help.Items = append(help.Items, "allow-destroy: |")
	for _, c := range root.Changes {
		if line := "  " + c.Address; c.Action.Destroys() && line != help.Items[len(help.Items)-1] {
			help.Items = append(help.Items, line)
		}
	}
	return help
}

// checkSuperseded refuses to destroy from an old commit. Names and ids repeat,
// so an old job that is run again could destroy what a later change made anew.
func (j *job) checkSuperseded() error {
	// The teardown of a merged pull request's own environment has no later run to leave it to.
	teardown := j.Workflow.Merged && j.sealed != nil && j.flags.Destroy
	if j.out.Destroys() == 0 || j.Workflow.Branch() == "" || teardown {
		return nil
	}
	newer, err := j.newer()
	if err != nil {
		return fmt.Errorf("find out whether a newer commit supersedes this one: %w. Give the job a token with `contents: read`, and run again", err)
	}
	if (newer.Incomplete || len(newer.Paths) > 0) && len(j.tree.Affected([]roots.Root{j.root}, j.known, newer)) > 0 {
		return result.Failf(result.ReasonSuperseded, "Nothing was applied: this plan destroys something, and a newer commit on %s affects the root. "+
			"Let the run for that commit apply both, or start one on the branch's tip.", prose.Code(j.Workflow.Branch()))
	}
	return nil
}

// findNewer returns what the branch has changed since this run's commit.
func (s *session) findNewer(ctx context.Context) (roots.Change, error) {
	commit, branch := s.commit(ctx), s.Workflow.Branch()
	if s.github == nil {
		if tip := s.repo().Commit(ctx, "refs/remotes/origin/"+branch, "refs/heads/"+branch); tip != "" && s.Workflow.Act {
			return roots.Change{Incomplete: tip != commit}, nil // under act the checkout is the developer's own
		}
		return roots.Change{}, s.cannotWrite()
	}
	tip, err := s.github.BranchTip(ctx, branch)
	if err != nil || tip == commit {
		return roots.Change{}, err
	}
	comparison, err := s.github.Compare(ctx, commit, tip)
	return s.changeFrom(ctx, github.Changes{Files: comparison.Files, Incomplete: comparison.Incomplete || comparison.Status != "ahead"}), err
}
