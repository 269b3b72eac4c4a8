package result

import (
	"cmp"
	"slices"

	"github.com/tfwarden/tfwarden/internal/prose"
)

// Leg is the report of one job of a matrix.
type Leg struct {
	File string
	Run  *Run
}

// Merge adds the legs' roots to r. It demands exactly one result for r's commit
// for each expected name; what is wrong with one root never hides another.
func (r *Run) Merge(legs []Leg, expected []string) {
	index := map[string]int{}
	for _, leg := range legs {
		problem := ""
		switch {
		case r.Commit != "" && leg.Run.Commit != r.Commit:
			problem = prose.Code(leg.File) + " is about another commit. Download only this run's artifacts."
		case leg.Run.Command != legs[0].Run.Command:
			problem = prose.Code(leg.File) + " comes from another command than the other reports."
		case leg.Run.Failure != nil:
			r.Failure = cmp.Or(r.Failure, leg.Run.Failure)
		}
		r.WrongCheckout = r.WrongCheckout || leg.Run.WrongCheckout
		for _, warning := range leg.Run.Warnings {
			if !slices.Contains(r.Warnings, warning) {
				r.Warnings = append(r.Warnings, warning)
			}
		}
		for _, root := range leg.Run.Roots {
			if problem != "" {
				root = Root{Name: root.Name, Path: root.Path, Failure: &Failure{ReasonInput, problem}}
			}
			r.mergeRoot(root, leg.File, index)
		}
	}
	for _, name := range expected {
		if _, ok := index[name]; !ok {
			r.Roots = append(r.Roots, Root{Name: name, Failure: Failf(ReasonInput,
				"No report has this root. Its job may have been cancelled, or did not upload `report-path` with `if: always()`.")})
		}
	}
	r.mergeUnmanaged()
}

// mergeRoot adds a root from a report file. index says where the earlier ones
// are in r.Roots. A root that comes twice keeps the worse result, and fails.
func (r *Run) mergeRoot(root Root, file string, index map[string]int) {
	at, doubled := index[root.Name]
	if !doubled {
		index[root.Name] = len(r.Roots)
		r.Roots = append(r.Roots, root)
		return
	}
	kept := &r.Roots[at]
	if root.State() > kept.State() {
		*kept = root
	}
	kept.Record = nil
	kept.Failure = Failf(ReasonInput,
		"More than one report has this root; one is %s. Plan each root in one job only.", prose.Code(file))
}
