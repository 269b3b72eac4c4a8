package gate

import (
	"context"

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
