package unmanaged

import (
	"cmp"
	"slices"

	"github.com/tfwarden/tfwarden/internal/redact"
	"github.com/tfwarden/tfwarden/internal/result"
)

// mirrorsOfOthers returns those of a root's mirrors that have gained something of another root's, and nothing unmanaged.
func (c *checker) mirrorsOfOthers(s *state) map[mirror]bool {
	mirrors := map[mirror]bool{}
	for i := range s.Plan.Managed {
		parent := holder{s, &s.Plan.Managed[i]}
		for _, t := range mirroredTypes[parent.resource.Type] {
			if c.areOfOthers(parent.newCopies(t), parent) && !parent.mayDeclare(t.name) {
				mirrors[mirror{parent.resource.Address, childTypes[t.name].mirror}] = true
			}
		}
	}
	return mirrors
}

// areOfOthers takes no other root's resource whose account is not known to be the parent's: dev and prod have the same names.
func (c *checker) areOfOthers(copies []copied, parent holder) bool {
	s := parent.state
	isAnothers := false
	for _, child := range copies {
		h, isHeld := c.held.Find(s.placed(child.identity).key())
		if !isHeld || h.state != s && !h.sharesAccountWith(parent) {
			return false
		}
		isAnothers = isAnothers || h.state != s
	}
	return isAnothers
}

func (h holder) sharesAccountWith(parent holder) bool {
	hasGlobalName := parent.resource.Type == bucketType
	return hasGlobalName || h.account() != "" && h.account() == parent.account()
}

// account is "" if it is not known.
func (h holder) account() string {
	own := identityOf(h.resource.Type, h.resource.Identity())
	return cmp.Or(own.account, placeOfValues(h.resource.Values()).account, h.state.account)
}

// Excuse drops the findings that only show what other roots manage. The drift check knows one state, and takes that for an outside change.
func (o Outcome) Excuse(d *result.Drift) {
	d.Findings = slices.DeleteFunc(d.Findings, func(finding result.Finding) bool {
		isUnexplained := func(attribute result.Attribute) bool { return !o.ofOthers[mirror{finding.Address, attribute.Name()}] }
		namesAll := len(finding.Attributes) > 0 && len(finding.Attributes) < redact.MaxAttributes
		isLeftAlone := finding.Action == "" || finding.Action == result.NoOp
		return namesAll && isLeftAlone && !slices.ContainsFunc(finding.Attributes, isUnexplained)
	})
}

// AddTo puts the outcome into its root's drift. An object is no second finding where the drift check has made one of it.
// That check makes none if the attribute is ignored, or if a policy has only become narrower.
func (o Outcome) AddTo(d *result.Drift) {
	reported := map[mirror]bool{}
	for i := range d.Findings {
		for _, attribute := range d.Findings[i].Attributes {
			reported[mirror{d.Findings[i].Address, attribute.Name()}] = true
		}
	}
	isTwin := func(finding result.Finding) bool { return reported[o.inPlan[finding.Address]] }
	d.Unmanaged = o.Inventory
	if d.Unmanaged != nil {
		d.Unmanaged.Deferred = slices.DeleteFunc(d.Unmanaged.Deferred, isTwin)
	}
	d.AddFindings(slices.DeleteFunc(slices.Clone(o.Findings), isTwin))
}
