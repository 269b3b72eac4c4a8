package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/git"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/prose"
)

// OwnCode says how a checkout of a pull request is recognised.
type OwnCode struct {
	Number       int
	Heads        []string // as the event saw it, and as it is now
	Repositories []string // its target's and, if it comes from one, its fork
}

// OwnCodeOf takes what the event says, and what GitHub does unless pull is nil.
func OwnCodeOf(number int, w *actions.Workflow, pull *github.PullRequest) OwnCode {
	own := OwnCode{Number: number, Repositories: []string{w.Repository}}
	if number == w.PullRequest && w.HeadSHA != "" {
		own.Heads = append(own.Heads, w.HeadSHA)
	}
	if pull != nil {
		own.Heads = append(own.Heads, pull.HeadSHA)
		own.Repositories = append(own.Repositories, pull.HeadRepository)
	}
	return own
}

// Inspected is a checkout, held against a pull request. Without git it is empty.
type Inspected struct {
	Commit    string
	HoldsHead bool
	Origin    string // owner/name, if git knows it and it matters
}

// Inspect asks git.
func (o OwnCode) Inspect(ctx context.Context, repo git.Reader) Inspected {
	checkout := ReadCheckout(ctx, repo)
	inspected := Inspected{Commit: checkout.Commit, HoldsHead: o.isHeldBy(ctx, repo, checkout)}
	if !inspected.HoldsHead {
		inspected.Origin = repo.Origin(ctx)
	}
	return inspected
}

// isHeldBy reports whether a checkout has the code of one of the heads: it is that
// commit, a merge of it, or one that the job has made on top, as a formatter does.
func (o OwnCode) isHeldBy(ctx context.Context, repo git.Reader, checkout Checkout) bool {
	const deepest = 4 // commits on top
	isHead := func(commit string) bool { return slices.Contains(o.Heads, commit) }
	for range deepest {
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

// WhyNot says why the checkout in a directory may not be planned for the pull request.
// Another repository may, beside the pull request's own: that is how an application gets its preview.
func (o OwnCode) WhyNot(dir string, planned, main Inspected) error {
	isOurs := func(repository string) bool { return strings.EqualFold(repository, planned.Origin) }
	switch {
	case planned.Commit == "" || planned.HoldsHead:
		return nil
	case planned.Origin == "" || slices.ContainsFunc(o.Repositories, isOurs):
		return fmt.Errorf("the checkout in %s is %s, which is neither the head of pull request %d nor its test merge. %s",
			prose.Code(dir), prose.Code(planned.Commit[:min(len(planned.Commit), 7)]), o.Number, o.Remedy())
	case !main.HoldsHead:
		return fmt.Errorf("the checkout in %s is of %s, and the job has none of pull request %d. "+
			"Check the pull request out first, and give the other repository's checkout a `path`",
			prose.Code(dir), prose.Code(planned.Origin), o.Number)
	}
	return nil
}

// Remedy says how to check the pull request out.
func (o OwnCode) Remedy() string {
	return fmt.Sprintf("Give the checkout `ref: refs/pull/%d/merge`, if its code may run with this job's credentials", o.Number)
}
