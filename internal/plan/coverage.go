package plan

import (
	"errors"

	"github.com/hashicorp/go-version"

	"github.com/tfwarden/tfwarden/internal/prose"
)

// Origin is what is known of how a plan was made.
type Origin struct {
	Watched     bool // tfwarden ran the tool and saw it succeed
	Targeted    bool // the user says that it covers only some targets
	RefreshOnly bool // the user says that it is a refresh-only plan
}

// Coverage says why the plan covers only part of its root, or "" if it covers
// all. It is an error if the plan may be a failed one, whose list of changes
// can leave out its destroys.
func (p *Plan) Coverage(o Origin) (partial string, err error) {
	isPartial, omitted := p.partial()
	switch {
	case p.errored != nil && *p.errored:
		return "", errors.New("the tool marks it as errored, so its changes are incomplete. Fix what `plan` reported, and plan again")
	case o.RefreshOnly:
		isPartial = false
		omitted = 0
	case !o.Targeted && p.looksRefreshOnly():
		return "", errors.New("it looks like a refresh-only plan, which does not say what an apply would do. " +
			"Plan without `-refresh-only`, or use `command: drift` with `refresh-only: true`")
	case isPartial && p.errored == nil && !o.Watched && !o.Targeted:
		return "", errors.New("it leaves out " + prose.Plural(omitted, "resource") + " of the state, and this version of the tool " +
			"does not say whether planning failed. Check that `plan` succeeded; if it was targeted, give the same `target` here")
	}
	switch {
	case len(p.Deferred) > 0:
		return "the tool deferred " + prose.Plural(len(p.Deferred), "resource") + " to a later plan.", nil
	case omitted > 0:
		return "it says nothing about " + prose.Plural(omitted, "resource") +
			" in the state, which a full plan may change or destroy.", nil
	case isPartial || o.Targeted:
		return "it is limited to some targets. A full plan may do more.", nil
	}
	return "", nil
}

// looksRefreshOnly reports whether the plan has the shape that -refresh-only
// gives, since no field says so: managed state and no changes at all. The
// state may have been lost in that very refresh.
func (p *Plan) looksRefreshOnly() bool {
	plansNothing := len(p.Changes) == 0 && len(p.Invocations) == 0
	lostState := len(p.Drift) > 0 && p.configured > 0
	hadState := len(p.Managed) > 0 || lostState
	return plansNothing && hadState
}

// partial reports whether the plan covers only part of the configuration, and
// how many managed resources of the state it leaves out.
func (p *Plan) partial() (partial bool, omitted int) {
	omitted = p.countOmitted()
	markedIncomplete := p.complete != nil && !*p.complete
	return omitted > 0 || len(p.Deferred) > 0 || markedIncomplete, omitted
}

func (p *Plan) countOmitted() int {
	if !p.listsEveryResource() {
		return 0
	}
	listed := make(map[string]bool, len(p.Changes))
	for i := range p.Changes {
		listed[p.Changes[i].Address] = true
		listed[p.Changes[i].PreviousAddress] = true
	}
	omitted := 0
	for i := range p.Managed {
		if !listed[p.Managed[i].Address] {
			omitted++
		}
	}
	return omitted
}

// listsEveryResource reports whether the tool lists unchanged resources too,
// as it does from 1.0 on.
func (p *Plan) listsEveryResource() bool {
	v, err := version.NewVersion(p.ToolVersion)
	return err != nil || v.Segments()[0] >= 1
}
