package redact

import (
	"slices"
	"strings"
	"sync"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/value"
)

// reasonWords do not say of which secret something is a copy: from its place, a reader might guess that secret.
var reasonWords = []struct {
	why   value.Why
	words string
}{
	{value.Copied, "copies of values that are secret elsewhere"},
	{value.Named, "values under a secret's name"},
	{value.Shaped, "what has the form of a credential"},
	{value.InSecret, "the data of a secret"},
}

// Reasons gathers why things were hidden that a root's plan does not mark. It is safe for concurrent use.
type Reasons struct {
	mu        sync.Mutex
	byAddress map[string]value.Why
}

func (r *Reasons) add(address string, why value.Why) {
	if r == nil || why == 0 {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byAddress == nil {
		r.byAddress = map[string]value.Why{}
	}
	r.byAddress[address] |= why
}

// Explain adds one note to a root that shows less than its plan would allow.
func (r *Reasons) Explain(root *result.Root) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var (
		addresses []string
		all       value.Why
	)
	for _, address := range withPlaceholders(root) {
		if why := r.byAddress[address]; why != 0 {
			addresses = append(addresses, address)
			all |= why
		}
	}
	var words []string
	for _, reason := range reasonWords {
		if all&reason.why != 0 {
			words = append(words, reason.words)
		}
	}
	if len(words) > 0 {
		root.Notes = append(root.Notes, "Hidden in "+prose.Codes(addresses, 3)+" though not marked sensitive: "+strings.Join(words, "; ")+".")
	}
}

func hasPlaceholder(line string) bool { return strings.Contains(line, secret.Placeholder) }

// withPlaceholders lists the addresses at which a report shows that something is left out.
// A long text may have lost a secret only in lines that are not shown.
func withPlaceholders(root *result.Root) []string {
	changes := [][]result.Change{root.Changes, root.Outputs, root.Invocations}
	findings := root.Undone
	if root.Drift != nil {
		changes = nil
		findings = slices.Concat(root.Drift.Findings, root.Drift.Tolerated)
	}
	var addresses []string
	for _, list := range changes {
		for i := range list {
			if hasPlaceholder(list[i].ImportID) || slices.ContainsFunc(list[i].Diff, hasPlaceholder) {
				addresses = append(addresses, list[i].Address)
			}
		}
	}
	for i := range findings {
		if slices.ContainsFunc(findings[i].Diff, hasPlaceholder) {
			addresses = append(addresses, findings[i].Address)
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}
