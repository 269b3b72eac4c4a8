package command

import (
	"context"
	"slices"
	"time"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/drift"
	"github.com/tfwarden/tfwarden/internal/gate"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/planner"
	"github.com/tfwarden/tfwarden/internal/publish"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/volatile"
)

// offerer describes a plan to the people who may have it applied.
type offerer struct {
	rulebook *gate.Rulebook
	workflow *actions.Workflow
	merges   *change.Merges
	key      review.Key
	thisRun  volatile.Run // but for when it planned

	sealed          bool
	ofDefaultBranch bool // and of no pull request's own environment
	namesRoot       bool // the same inputs may choose other roots in a manual run
	asksAbout       bool // GitHub can be asked about pull requests
	comments        bool // the result is posted whole on pull requests
	replies         bool // a comment asked for the run, and gets the result
}

func newOfferer(s *setup, rulebook *gate.Rulebook, several bool) offerer {
	return offerer{
		rulebook:        rulebook,
		workflow:        s.host.Workflow,
		merges:          s.change.Merges,
		key:             s.options.PlanKey,
		thisRun:         volatile.Run{ID: s.host.Workflow.RunID, Dirs: []string{s.dir.Top(), s.host.Workflow.Temp}, TempDir: s.temp},
		sealed:          s.options.PlanFile != "",
		ofDefaultBranch: s.change.PullRequest.Number == 0 && s.host.Workflow.IsOnDefaultBranch(),
		namesRoot:       several || len(s.options.Roots) > 0 || s.request != nil && len(s.config.Roots) > 0,
		asksAbout:       s.github != nil && s.host.Workflow.Active,
		comments:        s.options.Comment != publish.CommentNever,
		replies:         s.request != nil,
	}
}

// recovery is for a plan of the root that an apply has refused, or has left to do. reviewed are the places that records have.
func (o offerer) recovery(ctx context.Context, r *rootRun, planned planner.Planned, shown *result.Root, reviewed []string) gate.Recovery {
	own := o.rulebook.Own
	recovery := gate.Recovery{
		WasSealed:       o.sealed,
		IsLocal:         !o.workflow.Active,
		OnDefaultBranch: o.ofDefaultBranch,
		Flags:           planned.Flags,
		Fingerprint:     shown.Fingerprint,
		Changes:         shown.Changes,
		Differences:     o.differences(r, planned, reviewed),
		IsDenied:        shown.PolicyDenials() > 0,
		NeedsSecond:     gate.NeedsSecondPerson(shown, own.Config),
		Approvers:       own.Guard.Approvers,
	}
	if !recovery.NeedsSecond && o.wasProtectedEarlier(ctx, shown) {
		recovery.NeedsSecond = true
		recovery.WasProtected = true
	}
	isListed := slices.ContainsFunc(own.Roots, func(entry config.Root) bool { return roots.New(entry).Path == r.root.Path })
	switch {
	case o.namesRoot && (isListed || own.Discovers() && !own.Excludes(r.root.Path)):
		recovery.Root = r.root.Name
	case o.namesRoot || r.root.Path != ".":
		recovery.Directory = r.root.Path
	}
	pull := github.PullRequest{Number: o.workflow.PullRequest}
	if !o.replies {
		pull, recovery.HasNoPullRequest = o.pullRequest(ctx)
	}
	recovery.PullRequest = pull.Number
	isPosted := o.replies || o.comments && o.asksAbout && recovery.PullRequest != 0
	if isPosted && recovery.Offers() {
		recovery.Offer = o.offer(r, planned.Flags, shown, pull.Open)
		recovery.Offer.WasProtected = recovery.WasProtected
		recovery.Offer.NeedsSecond = recovery.NeedsSecond
		review.SignOffer(recovery.Offer, o.key)
	}
	return recovery
}

// wasProtectedEarlier asks the rules in force, which on a push keep what the change has taken out of its own.
func (o offerer) wasProtectedEarlier(ctx context.Context, shown *result.Root) bool {
	if shown.Destroys() == 0 && !shown.HasBroadAccess() {
		return false
	}
	rules, _ := o.rulebook.Rules(ctx) // the guard has said so if they cannot be read
	return rules.NeedsApproval(shown)
}

// pullRequest returns the newest that the run is for.
func (o offerer) pullRequest(ctx context.Context) (newest github.PullRequest, hasNone bool) {
	pulls, err := o.merges.OwnOrSinceBase(ctx)
	if len(pulls) == 0 { // only what is protected needs one, and then says so
		return github.PullRequest{}, err == nil && o.asksAbout
	}
	return pulls[len(pulls)-1], false
}

// offer is for a post on a pull request or an issue, and is not signed yet. No comment counts on a pull request that is open.
func (o offerer) offer(r *rootRun, flags review.Flags, shown *result.Root, isOnOpenPull bool) *result.Offer {
	// The job for a pull request's own event has inputs of that pull request, such as a preview's state.
	isOfPullRequest := o.workflow.PullRequest != 0 && !o.replies
	return &result.Offer{
		Root:        r.root.Name,
		Path:        r.root.Path,
		Location:    r.draft.Location,
		Fingerprint: shown.Fingerprint,
		Targets:     flags.Targets,
		Replace:     flags.Replace,
		Destroy:     flags.Destroy,
		ByComment:   o.workflow.IsOnDefaultBranch() && !isOfPullRequest && !isOnOpenPull,
		NeedsSecond: gate.NeedsSecondPerson(shown, o.rulebook.Own.Config),
		Commit:      o.workflow.SHA,
	}
}

// offerRevert lets the root's drift issue offer the plan, if a later one can be the same.
func (o offerer) offerRevert(r *rootRun) {
	fingerprint := review.FingerprintOf(r.planned.Plan, o.key, o.volatility(r, r.planned))
	if fingerprint.OnlyRecurs() || o.differences(r, r.planned, nil).Fleets() {
		return
	}
	shown := *r.draft
	shown.Fingerprint = fingerprint.Sum
	r.draft.Offer = o.offer(r, r.planned.Flags, &shown, false)
	review.SignOffer(r.draft.Offer, o.key)
	const text = "To bring the infrastructure back to the code, post this line on the drift issue."
	r.draft.Guard.Help = append(r.draft.Guard.Help, gate.LineHelp(text, r.draft.Offer, shown.Changes, o.rulebook.Own.Guard.Approvers))
	drift.OfferLine(r.draft.Drift, review.LineFor(r.draft.Offer))
}

func (o offerer) volatility(r *rootRun, planned planner.Planned) volatile.Effects {
	return o.rulebook.OwnVolatility(r.root.Name, planned.Plan)
}

// differences holds a plan against the places that records have.
func (o offerer) differences(r *rootRun, planned planner.Planned, reviewed []string) gate.Differences {
	run := o.thisRun
	run.End = time.Now() // the tool has the real clock
	run.Start = run.End
	if start, err := time.Parse(time.RFC3339, planned.Plan.Timestamp); err == nil {
		run.Start = start
	}
	return gate.Differences{
		Root:       r.root.Name,
		ConfigName: o.rulebook.Own.NameInRepository(),
		Places:     review.PlacesOf(planned.Plan, o.key, reviewed),
		Effects:    o.volatility(r, planned),
		Run:        run,
		Scrub:      r.secrets.Scrub,
	}
}
