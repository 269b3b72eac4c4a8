package gate

import (
	"context"
	"slices"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
)

// maxNeighbours is how many other open pull requests are read, at a request each.
const maxNeighbours = 10

// Overlaps finds the open pull requests that change the same resources as the run's own. It decides nothing.
type Overlaps struct {
	GitHub *github.Client
	Change change.Change
	// IsEmpty reports whether a pull request is known to have no changes, and so need not be read.
	IsEmpty func(github.PullRequest) bool
}

// Note adds them to the roots. It does without whatever it cannot read.
func (o Overlaps) Note(ctx context.Context, roots []result.Root) {
	hasTouches := func(root result.Root) bool { return root.Record != nil && root.Record.Touches != "" }
	if !slices.ContainsFunc(roots, hasTouches) {
		return
	}
	for _, pull := range o.neighbours(ctx) {
		comments, err := o.GitHub.OwnComments(ctx, pull.Number)
		if err != nil {
			return
		}
		bodies := make([]string, len(comments))
		for i := range comments {
			bodies[i] = comments[i].Body
		}
		for i := range roots {
			if hasTouches(roots[i]) {
				noteOverlap(&roots[i], pull.Number, review.TouchesIn(bodies, subjectOf(&roots[i])))
			}
		}
	}
}

func (o Overlaps) neighbours(ctx context.Context) []github.PullRequest {
	own, _ := o.Change.PullRequest.Get(ctx)
	if own == nil || !own.Open || o.GitHub.IsShortOfRequests() {
		return nil
	}
	pulls, _ := o.Change.Merges.OpenInto(ctx, own.BaseRef)
	pulls = slices.DeleteFunc(slices.Clone(pulls), o.IsEmpty)
	return pulls[:min(len(pulls), maxNeighbours)]
}

func noteOverlap(root *result.Root, number int, theirs []string) {
	for _, marks := range theirs {
		if shared := review.Touched(root.Changes, root.Record.Touches, marks); len(shared) > 0 {
			root.Overlaps = append(root.Overlaps, result.Overlap{PullRequest: number, Addresses: shared})
			return
		}
	}
}
