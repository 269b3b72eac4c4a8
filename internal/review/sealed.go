package review

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// Sealed is what a sealed plan says of one root, and what apply finds for it.
// The tool checks little of this: it applies a saved plan to the backend that
// the plan remembers, and into whatever workspace is selected.
type Sealed struct {
	Root     string `json:"root"`
	Commit   string `json:"commit"`
	Passed   bool   `json:"passed"`
	Lock     string `json:"lock"` // a digest of the lock file before init
	Tool     string `json:"tool"` // with its version
	Location string `json:"location"`
	Flags    Flags  `json:"flags,omitzero"`
	// IsPreview says that there is no saved plan. If the preview passed, Record is what it showed.
	IsPreview bool           `json:"preview,omitzero"`
	Record    *result.Record `json:"record,omitzero"`
}

// RecordForSeal returns the record of a preview that has passed.
func RecordForSeal(root *result.Root, p Fingerprint, commit string) *result.Record {
	record := &result.Record{Root: root.Name, Location: root.Location, Head: commit, Passed: true, IsPreview: true}
	Fill(record, p, nil, true, "") // the seal authenticates it
	return record
}

// IsShownBy reports whether a sealed record is for this commit and state, and has all of a plan.
func IsShownBy(record *result.Record, root *result.Root, p Fingerprint, commit string) bool {
	if record == nil || record.Location != root.Location {
		return false
	}
	return Decide(p, []Merged{{Head: commit, Records: []result.Record{*record}}}).Reason == ""
}

// Flags shape a plan. The tool ignores them when it applies a saved one.
type Flags struct {
	Targets []string `json:"targets,omitempty"`
	Replace []string `json:"replace,omitempty"`
	Destroy bool     `json:"destroy,omitzero"`
}

// within reports whether each flag is either not given, or as in sealed.
func (f Flags) within(sealed Flags) bool {
	agrees := func(given, then []string) bool { return len(given) == 0 || slices.Equal(given, then) }
	destroyAgrees := !f.Destroy || sealed.Destroy
	return agrees(f.Targets, sealed.Targets) && agrees(f.Replace, sealed.Replace) && destroyAgrees
}

// Refusal says why the sealed plan is not for the run described by now, or is
// nil. An empty Tool or Location in now is not known yet.
func (s Sealed) Refusal(now Sealed) error {
	changed := func(what, then, here string) error {
		return result.Failf(result.ReasonPlanChanged, "The sealed plan was made %s %s, and this run has %s. Plan again.",
			what, prose.Code(then), prose.Code(here))
	}
	switch {
	case !s.Passed:
		return result.Failf(result.ReasonDenied, "The sealed plan was denied, or failed. See the job that made it.")
	case s.Commit != now.Commit:
		return changed("for commit", s.Commit, now.Commit)
	case s.Lock != now.Lock:
		return result.Failf(result.ReasonPlanChanged, "The sealed plan was made with another `.terraform.lock.hcl`. Plan again.")
	case !now.Flags.within(s.Flags):
		return result.Failf(result.ReasonPlanChanged,
			"`target`, `replace` and `destroy` cannot change a sealed plan. Give them to the job that plans.")
	case now.Tool != "" && s.Tool != now.Tool:
		return changed("with", s.Tool, now.Tool)
	case now.Location != "" && s.Location != now.Location:
		return result.Failf(result.ReasonPlanChanged, "The sealed plan was made against another backend or workspace. "+
			"Give both jobs the same `backend-config` and `workspace`.")
	}
	return nil
}
