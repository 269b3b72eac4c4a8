package gate

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/memo"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
)

// maxNeighbours is how many other open pull requests are read, at a request each.
const maxNeighbours = 10

// threadsAtOnce is far below the 100 requests that GitHub allows at a time, since a matrix has many jobs.
const threadsAtOnce = 4

// Overlaps finds the open pull requests that change the same resources as the run's own. It decides nothing.
type Overlaps struct {
	GitHub *github.Client
	Change change.Change
	// IsEmpty reports whether a pull request is known to have no changes, and so need not be read.
	IsEmpty func(github.PullRequest) bool
	// Recover runs work, and returns a panic as an error.
	Recover func(work func() error) error

	threads memo.Value[[]neighbour]
}

// neighbour is another open pull request, with the texts of our comments on it.
type neighbour struct {
	number int
	bodies []string
}

// Note adds them to the roots. It does without whatever it cannot read. A nil Overlaps adds none.
func (o *Overlaps) Note(ctx context.Context, roots []result.Root) {
	for i := range roots {
		root := &roots[i]
		if o == nil || root.Record == nil || root.Record.Touches == "" {
			continue
		}
		for _, other := range o.neighbours(ctx) {
			noteOverlap(root, other.number, review.TouchesIn(other.bodies, review.SubjectOf(root)))
		}
	}
}

// ReadAhead fetches what Note will need.
func (o *Overlaps) ReadAhead(ctx context.Context) {
	if o != nil {
		o.neighbours(ctx)
	}
}

func (o *Overlaps) neighbours(ctx context.Context) []neighbour {
	read, _ := o.threads.Get(func() ([]neighbour, error) { return o.readThreads(ctx, o.openBeside(ctx)) })
	return read
}

// readThreads stops at the first failure. Those that it has not read then have no comments.
func (o *Overlaps) readThreads(ctx context.Context, pulls []github.PullRequest) ([]neighbour, error) {
	read := make([]neighbour, len(pulls))
	group, untilFailure := errgroup.WithContext(ctx)
	group.SetLimit(threadsAtOnce)
	for i, pull := range pulls {
		group.Go(func() error {
			if err := untilFailure.Err(); err != nil {
				return err
			}
			return o.Recover(func() error {
				comments, err := o.GitHub.OwnComments(ctx, pull.Number)
				read[i] = neighbour{number: pull.Number, bodies: github.Bodies(comments)}
				return err
			})
		})
	}
	err := group.Wait()
	return read, err
}

func (o *Overlaps) openBeside(ctx context.Context) []github.PullRequest {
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
