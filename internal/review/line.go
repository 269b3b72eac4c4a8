package review

import (
	"regexp"
	"strings"

	"github.com/tfwarden/tfwarden/internal/result"
)

// Utterance is what a comment has to do with tfwarden.
type Utterance int

// The utterances.
const (
	Unrelated Utterance = iota
	Mention             // it quotes the line, or is one of our own posts
	Malformed           // it starts like the line, and is not
	Line                // it asks for a plan
)

const addressee = "/tfwarden"

var applyLine = regexp.MustCompile(`^` + addressee + `[ \t]+apply[ \t]+([0-9a-f]{16,64})$`)

// ParseLine reads a comment, which asks for a plan only in its first line. name is what it calls the plan.
func ParseLine(body string) (name string, said Utterance) {
	first, _, _ := strings.Cut(strings.TrimSpace(body), "\n")
	first = strings.ToLower(strings.TrimSpace(first))
	m := applyLine.FindStringSubmatch(first)
	switch {
	case m != nil:
		return m[1], Line
	case strings.HasPrefix(strings.Join(strings.Fields(first), " "), addressee+" apply"):
		return "", Malformed
	case strings.Contains(body, addressee+" apply"), strings.HasPrefix(first, "<!-- tfwarden:"):
		return "", Mention
	}
	return "", Unrelated
}

// LineFor returns the comment that asks for an offer.
func LineFor(offer *result.Offer) string { return addressee + " apply " + nameOf(offer) }

// nameOf is the start of the plan's fingerprint and then a digest of the root, since environments often have the same plan.
func nameOf(offer *result.Offer) string {
	return offer.Fingerprint[:min(len(offer.Fingerprint), MinFingerprint)] + ID(offer.Root, offer.Location)[:8]
}

// Names reports whether a name from ParseLine can mean the offer. The bare fingerprint may mean several.
func Names(name string, offer *result.Offer) bool {
	return name != "" && (name == nameOf(offer) || strings.HasPrefix(offer.Fingerprint, name))
}
