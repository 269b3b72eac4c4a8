package gate

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/guard"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/volatile"
)

// Guard puts destroys and abandoned states before package guard, with the rules and approvals that they need.
type Guard struct {
	Rulebook  *Rulebook
	Approvals *Approvals
	Origins   Origins
	Standing  []string // allow-destroy
	Now       time.Time
}

// Plan is a root's plan, as the guard needs it.
type Plan struct {
	Plan        *plan.Plan
	Fingerprint review.Fingerprint
	Reviewed    map[string]string // the destroys that passed the guard when they were reviewed
	NamesState  bool              // the root's name may be another environment's too
	Backing     Backing
}

// Judge rules on the root's destroys. With an error, every one is blocked.
func (g Guard) Judge(ctx context.Context, root *result.Root, p Plan) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	c, err := g.caseForPlan(ctx, root, p)
	if err != nil {
		guard.Judge(root, guard.Case{})
		root.Guard.Help = nil // it would not help
		return err
	}
	c.Reviewed = p.Reviewed
	c.NamesState = p.NamesState
	guard.Judge(root, c)
	guard.OfferMoves(root, p.Plan)
	return nil
}

func (g Guard) caseForPlan(ctx context.Context, root *result.Root, p Plan) (guard.Case, error) {
	c, err := g.caseWithoutApprovals(ctx, root)
	c.MarkAccess(root)
	if err == nil && root.Destroys() > 0 {
		var effects volatile.Effects
		effects, err = g.Rulebook.Volatility(ctx, root.Name, p.Plan)
		c.Waived = waived(effects)
		c.WaivedOnceMerged = waived(g.Rulebook.OwnVolatility(root.Name, p.Plan))
	}
	if err != nil || !c.NeedsApproval(root) {
		return c, err
	}
	c.Approved = p.Backing.approvals(root, c.Rules)
	if c.Approved != nil || p.Backing.IsSole {
		return c, nil
	}
	approved, err := g.Approvals.Of(ctx, review.SubjectOf(root), p.Fingerprint.Guarding(root), c.Rules)
	if err != nil {
		return guard.Case{}, change.Explain("the verdict needs the approvals, which cannot be read", err,
			"Give the job `pull-requests: read`, and run again")
	}
	c.Approved = approved.By
	c.Why = approved.WhyNot
	return c, nil
}

// caseWithoutApprovals fetches the base's rules only for a plan that they can bear on.
func (g Guard) caseWithoutApprovals(ctx context.Context, root *result.Root) (guard.Case, error) {
	if root.Destroys() > 0 {
		return g.newCase(ctx, root)
	}
	// Without the base, only an entry that names this pull request is known not to be spent, and so worth a note.
	own := guard.RulesFor(g.Rulebook.Own.Config, nil, guard.OwnConfig).OnlyOf(g.Origins.Change.PullRequest.Number)
	c := guard.Case{Rules: own, Standing: g.Standing}
	if !root.HasBroadAccess() {
		return c, nil
	}
	if g.Rulebook.IsOffLimits(ctx) { // a job need not have the permission for a rule that it does not use
		root.Warnings = append(root.Warnings, "The base's config cannot be read, so only this change's own says whether `protect-access` is on. "+
			"Give the job `contents: read`.")
		return c, nil
	}
	rules, err := g.Rulebook.Rules(ctx)
	c.Basis = rules.Basis
	c.ProtectAccess = rules.ProtectAccess
	c.Approvers = rules.Approvers
	return c, err
}

func (g Guard) newCase(ctx context.Context, root *result.Root) (guard.Case, error) {
	rules, err := g.Rulebook.Rules(ctx)
	if err != nil {
		return guard.Case{}, err
	}
	rules, err = g.Origins.Bind(ctx, rules, review.SubjectOf(root))
	if err != nil {
		return guard.Case{}, err
	}
	c := guard.Case{
		Rules:         rules,
		Standing:      g.Standing,
		ConfigName:    g.Rulebook.Own.NameInRepository(),
		ConsentFile:   g.consentFile(ctx),
		PullRequest:   g.Origins.Change.PullRequest.Number,
		Merged:        g.Origins.isPush(ctx),
		DefaultReason: "intended in the change of " + g.Now.Format(time.DateOnly),
	}
	if c.PullRequest != 0 {
		c.DefaultReason = "intended in pull request " + strconv.Itoa(c.PullRequest)
	}
	return c, nil
}

// consentFile is where new consent goes: into a file of the pull request's own, or without one into the config.
func (g Guard) consentFile(ctx context.Context) result.HelpFile {
	own := g.Rulebook.Own
	number := g.Origins.Change.PullRequest.Number
	if number == 0 {
		return result.HelpFile{Name: own.NameInRepository()}
	}
	name := own.ConsentFileOf(number)
	file := result.HelpFile{
		Name:  g.Origins.Change.Contents.NameInRepository(ctx, name),
		IsNew: !slices.ContainsFunc(own.ConsentFiles, func(f config.ConsentFile) bool { return f.Name == name }),
	}
	if number == g.Rulebook.Workflow.PullRequest {
		file.URL = g.Rulebook.Workflow.EditorURL(file.Name, file.IsNew)
	}
	return file
}
