package result

import "slices"

// Drift is the outcome of a drift check on one root.
type Drift struct {
	RefreshOnly bool      `json:"refresh_only,omitzero"`
	Managed     int       `json:"managed"` // the resources that were checked
	Findings    []Finding `json:"findings,omitempty"`
	Tolerated   []Finding `json:"tolerated,omitempty"` // outside changes that are no findings
	// Absorbed are the grants in the state that no resource declares. They are findings
	// only if they were before, and are not reported otherwise.
	Absorbed []Finding `json:"-"`
	IssueURL string    `json:"issue_url,omitzero"`
	Medians  []Median  `json:"medians,omitempty"`

	Unmanaged *Unmanaged `json:"unmanaged,omitzero"` // nil unless the check was asked to look
}

// AddFindings adds some, and keeps the most severe first.
func (d *Drift) AddFindings(findings []Finding) {
	if len(findings) == 0 {
		return
	}
	order := []Severity{High, Medium, Low}
	d.Findings = append(d.Findings, findings...)
	slices.SortStableFunc(d.Findings, func(a, b Finding) int { return slices.Index(order, a.Severity) - slices.Index(order, b.Severity) })
}

// Kind groups findings for the time that they take to remediate.
type Kind string

// The kinds of finding.
const (
	KindAccess   Kind = "access control"
	KindCosmetic Kind = "cosmetic"
	KindOther    Kind = "other"
)

// Median is the median time to remediate one kind of finding.
type Median struct {
	Kind     Kind  `json:"kind"`
	Findings int   `json:"findings"`
	Seconds  int64 `json:"seconds"`
}

// DriftCount returns the findings and the resources checked, over all roots. An unmanaged object that is a finding counts as both.
func (r *Run) DriftCount() (findings, managed int) {
	for i := range r.Roots {
		if d := r.Roots[i].Drift; d != nil {
			findings += len(d.Findings)
			managed += d.Managed + d.UnmanagedFindings()
		}
	}
	return findings, managed
}
