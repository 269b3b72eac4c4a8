package review

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tfwarden/tfwarden/internal/result"
)

// Merged is a pull request that was merged since the base, with what Records
// says of it for one root.
type Merged struct {
	Number int
	Head   string // its final head
	Branch string // what it was merged into
	Commit string // that of its merge

	MergedAt, PlannedAt time.Time // the second is that of its last plan of any root

	WasPlanned bool // a plan comment is about its final head, though perhaps not about this root
	Records    []result.Record
	Doubts     []string
	Applied    bool // the root was applied after this merge
	// MoveSettled says that an apply after this merge compared the root's state with its earlier ones, and let it pass.
	MoveSettled bool

	// Done holds the digests in its records that an apply has made since: a targeted one, or another pull request's.
	Done []string
	// AppliedIDs are the marks of the applies since its merge.
	AppliedIDs []string
}

// Decision says whether a plan was reviewed. It was if Reason is "".
type Decision struct {
	Reason     result.Reason
	Why        []string
	Unreviewed []string          // the names of the changes that nobody saw
	Reviewed   map[string]string // for each of the others, where it was reviewed
	By         map[string]int    // and that pull request's number
	Digests    map[string]string // and the digest in its record, which for a preview is not the plan's own

	Places []string // of the records that count

	PullRequests []int // those whose records prove something
	LacksPart    bool  // a destroy is refused for the changes that the plan lacks, which Merged.Done may explain
}

// Decide holds a fresh plan against the records of the merged pull requests.
// Every change must be in one of them. A destroy counts only if all the
// changes of its record are in the plan or done, since half of a create-and-delete is just a delete.
// A record counts once: values and ids repeat, so the same digest may be a later
// change. An apply after one merge uses up the records of all those before it.
// The pull requests are in the order of their merges.
func Decide(p Fingerprint, merged []Merged) Decision {
	d := Decision{Reviewed: map[string]string{}, By: map[string]int{}, Digests: map[string]string{}}
	if len(merged) == 0 {
		d.Why = []string{"No merged pull request was found for this commit."}
	}
	reason := result.ReasonNotReviewed
	for i, m := range merged {
		r, problem := m.finalRecord()
		if r != nil && !r.Passed {
			problem = "its last plan was denied"
			reason = result.ReasonDenied
		}
		if problem != "" {
			d.Why = append(d.Why, "The plan of "+m.name()+" does not count: "+problem+".")
			continue
		}
		if reason != result.ReasonDenied {
			reason = result.ReasonPlanChanged
		}
		m.Applied = slices.ContainsFunc(merged[i:], func(later Merged) bool { return later.Applied })
		d.addProof(p.asIn(r), m, r, deniedIn(merged[i+1:], p))
		if !m.Applied {
			d.Places = append(d.Places, r.Places...)
		}
	}
	for _, item := range p.Items {
		if d.Reviewed[item.Name] == "" {
			d.Unreviewed = append(d.Unreviewed, item.Name)
		}
	}
	d.Unreviewed = slices.Compact(d.Unreviewed)
	if len(d.Unreviewed) > 0 {
		d.Reason = reason
	}
	if d.Reason != "" && len(d.Why) == 0 {
		d.Why = []string{"Not all of this plan was reviewed."}
	}
	return d
}

// addProof notes the items of p that m's record r shows were reviewed, and why
// others in it do not count. deniedLater names the destroys of p that a later
// pull request was denied with.
func (d *Decision) addProof(p Fingerprint, m Merged, r *result.Record, deniedLater map[string]bool) {
	name := m.name()
	done := set(m.Done)
	same := r.Fingerprint == p.Sum
	reviewed := set(slices.Concat(r.Changes, r.Waiting))
	lacksSome := m.lacksSome(p, r)
	var proves, spent, halved bool
	for _, item := range p.Items {
		switch {
		case !same && !reviewed[item.Digest] && !item.isAllVolatile:
		case m.Applied || !item.Recurs && (done[item.Digest] || deniedLater[item.Name]):
			spent = true
		case item.isLoss() && !same && lacksSome:
			halved = true
		default:
			d.Reviewed[item.Name] = "reviewed in " + name
			d.By[item.Name] = m.Number
			d.Digests[item.Name] = item.Digest
			proves = true
		}
	}
	d.LacksPart = d.LacksPart || halved
	if proves {
		d.PullRequests = append(d.PullRequests, m.Number)
	}
	switch {
	case spent:
		d.Why = append(d.Why, "A change that was reviewed in "+name+" has since been applied, or denied. A review counts once.")
	case halved:
		d.Why = append(d.Why, "A destroy was reviewed in "+name+" together with changes that this plan lacks.")
	case !same && isCutShort(r):
		d.Why = append(d.Why, "The plan of "+name+" was too large to record change by change, and this one is not the same.")
	}
}

// lacksSome reports whether one of the record's own changes is neither in the plan nor done.
func (m Merged) lacksSome(p Fingerprint, r *result.Record) bool {
	present := set(slices.Concat(p.Digests(), m.Done, vanishing(r)))
	return slices.ContainsFunc(r.Changes, func(digest string) bool { return !present[digest] })
}

func (m Merged) name() string { return fmt.Sprintf("pull request %d", m.Number) }

// deniedIn names the destroys of a plan that one of the pull requests was denied with.
func deniedIn(merged []Merged, p Fingerprint) map[string]bool {
	var names []string
	for _, m := range merged {
		if r, _ := m.finalRecord(); r != nil && !r.Passed {
			names = append(names, Posted(r, p)...)
		}
	}
	return set(names)
}

// DigestsOf returns, for the changes with these names, each of their digests once: the plan's own, and those of the records.
func (d Decision) DigestsOf(p Fingerprint, names []string) []string {
	digests := p.DigestsOf(names)
	isListed := set(p.Digests())
	for _, name := range names {
		if digest := d.Digests[name]; digest != "" && !isListed[digest] {
			digests = append(digests, digest)
		}
	}
	return digests
}

// finalRecord returns the record for the final head, or why there is none.
func (m Merged) finalRecord() (*result.Record, string) {
	var found *result.Record
	problems := slices.Clone(m.Doubts)
	for i := range m.Records {
		switch r := &m.Records[i]; {
		case r.Head != m.Head:
			problems = append(problems, "a commit was pushed after its last plan")
		case r.Branch != m.Branch:
			problems = append(problems, "it was planned for another target branch")
		case r.Fingerprint == "":
			problems = append(problems, "it failed, or was not made from the pull request's own checkout")
		case found != nil && (found.Fingerprint != r.Fingerprint || found.Passed != r.Passed):
			return nil, "two of its comments hold different plans for this root"
		default:
			found = r
		}
	}
	if found != nil {
		return found, ""
	}
	if len(problems) == 0 && m.WasPlanned {
		return nil, "its plan comment shows no change under this root's name"
	}
	if len(problems) == 0 {
		return nil, "it has no plan comment for this root, and a plan that ends after the merge leaves none"
	}
	slices.Sort(problems)
	return nil, strings.Join(slices.Compact(problems), "; ")
}

// Expected reports whether a person gave the plan's fingerprint, or the start of it. One of
// version 1 counts too, and one that was made without the volatile rules.
func Expected(p Fingerprint, given []string) bool {
	sums := []string{p.Sum, p.with(p.exact).Sum, p.with(p.v1).Sum}
	return slices.ContainsFunc(given, func(prefix string) bool {
		matches := slices.ContainsFunc(sums, func(sum string) bool { return strings.HasPrefix(sum, prefix) })
		return len(prefix) >= MinFingerprint && matches
	})
}

// MinFingerprint is how many hex digits of a fingerprint must be given.
const MinFingerprint = 16
