package gate

import (
	"context"
	"slices"

	"github.com/tfwarden/tfwarden/internal/git"
)

// Checkout is the commit that git has checked out somewhere. Without git it is empty.
type Checkout struct {
	Commit  string
	Parents []string
}

// ReadCheckout asks git.
func ReadCheckout(ctx context.Context, repo git.Reader) Checkout {
	commit := repo.Commit(ctx, "HEAD")
	if commit == "" {
		return Checkout{}
	}
	return Checkout{Commit: commit, Parents: repo.Parents(ctx, commit)}
}

// HoldsAny reports whether a checkout has the code of one of the heads: it is that
// commit, a merge of it, or one that the job has made on top, as a formatter does.
func HoldsAny(ctx context.Context, repo git.Reader, heads []string) bool {
	const deepest = 4 // commits on top
	checkout := ReadCheckout(ctx, repo)
	for range deepest {
		isHead := func(commit string) bool { return slices.Contains(heads, commit) }
		if isHead(checkout.Commit) || slices.ContainsFunc(checkout.Parents, isHead) {
			return true
		}
		if len(checkout.Parents) != 1 {
			break
		}
		checkout = Checkout{Commit: checkout.Parents[0], Parents: repo.Parents(ctx, checkout.Parents[0])}
	}
	return false
}

// Provenance is where a pull request's plan came from.
type Provenance struct {
	Checkout    // at the root
	GivenAsJSON bool
	Event       string
	Head        string // the pull request's
}

// WhyNotApplicable says why a plan may not be that of the pull request's code,
// and so cannot prove an apply. It is "" if the plan can.
func WhyNotApplicable(p Provenance) string {
	isTestMerge := len(p.Parents) == 2 && p.Parents[1] == p.Head
	switch {
	case p.GivenAsJSON:
		return "it was given as `plan-json`"
	case p.Commit == "" && p.Event == "pull_request":
		return "" // without git the checkout action unpacks the event's own commit
	case p.Commit == p.Head, isTestMerge:
		return ""
	}
	return "the checkout is neither the pull request's head nor its test merge"
}
