package drift

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/tfwarden/tfwarden/internal/result"
)

// Issue is a root's latest drift issue.
type Issue struct {
	State    State
	Open     bool
	Assigned bool
	Opened   time.Time
}

// Move is what happens to a root's issue.
type Move int

// The moves.
const (
	Leave  Move = iota // there is nothing to write
	Open               // a new issue
	Update             // edit it in place
	Close              // or, if someone has closed it already, record that it is resolved
)

// News is what a root's findings did since Slack last heard.
type News int

// The news.
const (
	NoNews News = iota
	Found
	Changed
	Resolved
)

// Step is what follows from one check.
type Step struct {
	Move  Move
	State State // as it is once everything below has been delivered

	// Differs says that the findings are not those of the last check. The lists
	// give the addresses, as far as the state could hold them.
	Differs              bool
	Added, Altered, Gone []string

	News         News
	Page, Unpage bool
}

// Next decides what a check does, and sets when each finding was first seen.
// last is nil if the root never had an issue; pageAfter is nil if drift never pages.
func Next(last *Issue, findings []result.Finding, now time.Time, pageAfter *time.Duration) Step {
	if last == nil {
		last = &Issue{}
	}
	before := last.State
	step := Step{State: State{Digest: digestAll(findings)}}
	step.State.NotifiedDigest, step.Differs = step.State.Digest, step.State.Digest != before.Digest
	if last.Open || len(findings) == 0 { // a new issue starts its own history
		step.State.TimesToResolve = slices.Clone(before.TimesToResolve)
	}
	step.track(before, findings, now, last.Opened)

	switch {
	case before.NotifiedDigest == step.State.NotifiedDigest:
	case before.NotifiedDigest == "":
		step.News = Found
	case len(findings) == 0:
		step.News = Resolved
	default:
		step.News = Changed
	}

	opened, taken := last.Opened, last.Open && last.Assigned
	switch {
	case len(findings) > 0 && last.Open:
		step.Move = Update
	case len(findings) > 0:
		step.Move, opened = Open, now
	case last.Open || before.Digest != "" || before.NotifiedDigest != "" || before.Paged:
		step.Move = Close
	}
	overdue := pageAfter != nil && now.Sub(opened) >= *pageAfter
	step.State.Paged = len(findings) > 0 && !taken && (overdue || before.Paged)
	step.Page, step.Unpage = step.State.Paged && !before.Paged, before.Paged && !step.State.Paged
	return step
}

// track compares the findings with those that the issue knew.
func (s *Step) track(before State, findings []result.Finding, now, opened time.Time) {
	known := map[string]Seen{}
	for _, seen := range before.Findings {
		known[seen.Address] = seen
	}
	for i := range findings {
		f := &findings[i]
		seen := Seen{Address: f.Address, Digest: digestAll(findings[i : i+1]), Kind: kindOf(f), Since: now, Grants: grantsOf(f)}
		switch old, ok := known[f.Address]; {
		case ok:
			if seen.Since = old.Since; old.Digest != seen.Digest {
				s.Altered = append(s.Altered, f.Address)
			}
		case before.Overflow:
			seen.Since = opened
		default:
			s.Added = append(s.Added, f.Address)
		}
		delete(known, f.Address)
		f.FirstSeen, s.State.Findings = seen.Since, append(s.State.Findings, seen)
	}
	for _, seen := range before.Findings {
		if _, gone := known[seen.Address]; gone {
			s.Gone = append(s.Gone, seen.Address)
			s.State.TimesToResolve = append(s.State.TimesToResolve, TimeToResolve{seen.Kind, int64(now.Sub(seen.Since).Seconds())})
		}
	}
}

// digestAll is "" for no findings. They are redacted, so it says nothing of a secret.
func digestAll(findings []result.Finding) string {
	if len(findings) == 0 {
		return ""
	}
	lines := make([]string, len(findings))
	for i, f := range findings {
		lines[i] = fmt.Sprintf("%q %s %q %q", f.Address, f.Class, f.Attributes, f.Pending)
	}
	slices.Sort(lines)
	return digest(lines)
}

func digest(lines []string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", lines))
	return hex.EncodeToString(sum[:6])
}

func kindOf(f *result.Finding) result.Kind {
	switch {
	case f.Access:
		return result.KindAccess
	case f.Severity == result.Low:
		return result.KindCosmetic
	}
	return result.KindOther
}

// Medians returns the median time to remediate each kind of finding.
func Medians(times []TimeToResolve) []result.Median {
	var medians []result.Median
	for _, kind := range []result.Kind{result.KindAccess, result.KindOther, result.KindCosmetic} {
		var seconds []int64
		for _, r := range times {
			if r.Kind == kind {
				seconds = append(seconds, r.Seconds)
			}
		}
		if slices.Sort(seconds); len(seconds) > 0 {
			middle := (seconds[(len(seconds)-1)/2] + seconds[len(seconds)/2]) / 2
			medians = append(medians, result.Median{Kind: kind, Findings: len(seconds), Seconds: middle})
		}
	}
	return medians
}
