package unmanaged

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/result"
)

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
