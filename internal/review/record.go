package review

import (
	"crypto/hmac"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfwarden/tfwarden/internal/result"
)

// recordVersion is that of new records. Their signature covers every member,
// so one can be added without a new version.
const recordVersion = 2

// Subject is the root that a record is about. A Location of AnyLocation matches all.
type Subject struct {
	Root, Location string
	Former         string // the root that it has taken over from, where that is the question
}

// SubjectOf is what records know a root by.
func SubjectOf(root *result.Root) Subject { return Subject{Root: root.Name, Location: root.Location} }

// AnyLocation is for a run that failed before it could know its own.
const AnyLocation = "*"

// Carry returns what a run that failed keeps of the last record: when its
// destroys were first posted, so that their approval stands.
func Carry(earlier result.Record, head string, key Key) *result.Record {
	r := earlier
	r.Head = head
	r.Passed = false
	r.Fingerprint = ""
	r.Changes = nil
	r.Behind = nil
	r.WaitingSet = ""
	r.Waiting = nil
	r.PatternSet = ""
	r.Patterns = nil
	r.Places = nil
	if key != "" {
		r.Signature = signature(&r, key)
	}
	return &r
}

// Fill completes a record, whose subject, pull request and verdict are set, from
// a plan. earlier is the pull request's last record for the root, if any.
// forApply says whether the plan is certainly that of the pull request's code.
func Fill(r *result.Record, p Fingerprint, earlier *result.Record, forApply bool, key Key) {
	r.Version = recordVersion
	if forApply {
		r.Fingerprint = p.Sum
		r.Changes = digests(p.Items)
		p.fillWaiting(r)
	}
	if forApply && r.IsPreview {
		p.fillPatterns(r)
	}
	r.Volatile = p.effects.RuleIDs
	r.Destroys = p.destroys()
	if len(r.Destroys) > 0 {
		r.DestroySet = digestSet(r.Destroys)
		if earlier != nil && len(Posted(earlier, p)) == len(r.Destroys) {
			r.Since = earlier.Since
		}
	}
	if key != "" {
		r.Signature = signature(r, key)
	}
}

// Posted names the destroys and the guarded access of a plan that a record has too.
func Posted(r *result.Record, p Fingerprint) []string {
	p = p.asIn(r)
	var names []string
	all := r.DestroySet == digestSet(p.destroys())
	listed := set(r.Destroys)
	for _, a := range p.approvables() {
		if all || listed[a.digest] {
			names = append(names, a.name)
		}
	}
	return names
}

func set(list []string) map[string]bool {
	members := make(map[string]bool, len(list))
	for _, member := range list {
		members[member] = true
	}
	return members
}

// signature leaves out the lists, which their digests bind, and the marks, so
// that a job without the key can drop them for room.
func signature(r *result.Record, key Key) string {
	mac := key.hash("record")
	if r.Version < 2 {
		fmt.Fprintf(mac, "%q %q %d %q %q %t %q %q %d",
			r.Root, r.Location, r.PullRequest, r.Branch, r.Head, r.Passed, r.Fingerprint, r.DestroySet, r.Since.Unix())
		return shortDigest(mac.Sum(nil))
	}
	signed := *r
	signed.Changes = nil
	signed.Destroys = nil
	signed.Waiting = nil
	signed.Patterns = nil
	signed.Places = nil
	signed.Touches = ""
	signed.Signature = ""
	signed.Since = r.Since.UTC().Truncate(time.Second)
	_ = json.MarshalWrite(mac, signed, jsontext.AllowInvalidUTF8(true)) // plain data always encodes
	return shortDigest(mac.Sum(nil))
}

// Comment is one of our own comments on a pull request.
type Comment struct {
	Body      string
	UpdatedAt time.Time
	// Doubt says why the body may be someone else's work, or is "".
	Doubt string
}

const plannedElsewhere = "its plan was made against another backend or workspace"

// Records returns the records for a subject that can be trusted, with Since
// filled in, and why the others cannot be.
func Records(comments []Comment, pullRequest int, subject Subject, key Key) (trusted []result.Record, doubts []string) {
	for _, c := range comments {
		if !HasRecords(c.Body) {
			continue
		}
		records, err := decodeRecords(c.Body)
		if err != nil {
			doubts = append(doubts, err.Error())
		}
		for _, r := range records {
			switch problem := whyUntrusted(&r, c, pullRequest, key); {
			case r.Root != subject.Root:
			case r.Location != subject.Location && subject.Location != AnyLocation:
				doubts = append(doubts, plannedElsewhere)
			case problem != "":
				doubts = append(doubts, problem)
			default:
				if r.Since.IsZero() {
					r.Since = c.UpdatedAt
				}
				trusted = append(trusted, r)
			}
		}
	}
	return trusted, doubts
}

func whyUntrusted(r *result.Record, c Comment, pullRequest int, key Key) string {
	switch {
	case key == "" && r.Signature != "":
		return "its plan was made with `plan-key`, and this run has none"
	case key != "" && r.Signature == "":
		return "its plan was made without `plan-key`, and this run has one"
	case key != "" && !hmac.Equal([]byte(r.Signature), []byte(signature(r, key))):
		return "its record is not signed with this `plan-key`"
	case key == "" && c.Doubt != "":
		return c.Doubt
	case r.PullRequest != pullRequest:
		return "its record was copied from another pull request"
	case len(r.Changes) > 0 && digestSet(r.Changes) != r.Fingerprint,
		len(r.Patterns) > 0 && digestPatterns(r.Patterns) != r.PatternSet,
		len(r.Waiting) > 0 && digestSet(r.Waiting) != r.WaitingSet,
		len(r.Destroys) > 0 && digestSet(r.Destroys) != r.DestroySet:
		return "its record was altered"
	}
	return ""
}
