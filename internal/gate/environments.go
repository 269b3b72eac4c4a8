package gate

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/tfwarden/tfwarden/internal/expiry"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/runlog"
)

// The workflow's token has 1,000 requests an hour for the whole repository.
const (
	// recentComments is how many are read for a record whose label was taken off, or could not be created.
	recentComments = 3000
	// maxUnlabelled is how many of the pull requests that those lead to are worth two requests each.
	maxUnlabelled = 150
)

// Environments fetches the pull requests that expiry.Take needs: those with the label, and those with a recent record.
type Environments struct {
	GitHub  *github.Client
	Notices *runlog.Notices
}

// FoundEnvironments is what GitHub has of temporary environments.
type FoundEnvironments struct {
	PullRequests []expiry.PullRequest
	Edited       map[int64]bool
	Gaps         []string // the lists that were cut
}

// Find reads GitHub, and writes nothing.
func (e Environments) Find(ctx context.Context) (FoundEnvironments, error) {
	viewer, err := e.GitHub.Viewer(ctx)
	if err != nil {
		return FoundEnvironments{}, err
	}
	labelled, labelGaps, err := e.byLabel(ctx)
	if err != nil {
		return FoundEnvironments{}, err
	}
	unlabelled, commentGaps, err := e.byComment(ctx, labelled, viewer)
	if err != nil {
		return FoundEnvironments{}, err
	}
	found := FoundEnvironments{PullRequests: slices.Concat(labelled, unlabelled), Gaps: slices.Concat(labelGaps, commentGaps)}
	for i := range found.PullRequests {
		pull := &found.PullRequests[i]
		_, comments, err := e.GitHub.Comments(ctx, pull.Number)
		if err != nil {
			return FoundEnvironments{}, err
		}
		pull.Thread = expiry.ThreadOf(comments, pull.Number, viewer)
	}
	found.Edited, err = e.edited(ctx, found.PullRequests)
	return found, err
}

// edited says, by comment id, which of the pull requests' current records someone else has edited.
func (e Environments) edited(ctx context.Context, pulls []expiry.PullRequest) (map[int64]bool, error) {
	var records []github.Comment
	for _, pull := range pulls {
		for _, entry := range pull.Thread.Current() {
			records = append(records, entry.Comment)
		}
	}
	return e.GitHub.EditedByOthers(ctx, records)
}

func (e Environments) byLabel(ctx context.Context) (pulls []expiry.PullRequest, gaps []string, err error) {
	labelled, isCut, err := e.GitHub.LabelledPullRequests(ctx, expiry.LabelName)
	if err != nil {
		return nil, nil, err
	}
	for _, pull := range labelled {
		if !hasNumber(pulls, pull.Number) { // one that is updated meanwhile comes on two pages
			pulls = append(pulls, expiry.PullRequest{Number: pull.Number, IsOpen: pull.Open, HasLabel: true})
		}
	}
	if isCut {
		gaps = append(gaps, fmt.Sprintf("of the pull requests with the label `%s`, only the %d that have been quiet longest were read. "+
			"The others come into view as these are torn down", expiry.LabelName, len(pulls)))
	}
	return pulls, gaps, nil
}

// byComment finds the pull requests that have a record and are not among the labelled ones.
func (e Environments) byComment(ctx context.Context, labelled []expiry.PullRequest, viewer string) (pulls []expiry.PullRequest, gaps []string, err error) {
	hasLabel, err := e.GitHub.DefinesLabel(ctx, expiry.LabelName)
	if err != nil {
		return nil, nil, err
	}
	comments, isCut, err := e.GitHub.RecentComments(ctx, recentComments)
	if err != nil {
		return nil, nil, err
	}
	if isCut && !hasLabel {
		gaps = append(gaps, fmt.Sprintf("only the last %s comments were read, and older records can be found only by the label `%s`, "+
			"which the repository lacks. Create it, and put it on the pull requests that have an environment", prose.Number(recentComments), expiry.LabelName))
	}
	numbers, foreign := withRecords(comments, viewer)
	if len(foreign) > 0 {
		e.Notices.Warnf("the records that %s posted do not count, since this run is %s. If that is your apply job, give this one its `github-token`",
			expiry.Authors(foreign), prose.Code(viewer))
	}
	numbers = slices.DeleteFunc(numbers, func(number int) bool { return hasNumber(labelled, number) })
	if len(numbers) > maxUnlabelled {
		gaps = append(gaps, fmt.Sprintf("%d pull requests have a record and not the label `%s`, and only the oldest %d were read. Put it on them",
			len(numbers), expiry.LabelName, maxUnlabelled))
		numbers = numbers[:maxUnlabelled]
	}
	pulls, err = e.read(ctx, numbers)
	if hasLabel {
		e.warnOfLostLabels(pulls)
	}
	return pulls, gaps, err
}

// withRecords returns the pull requests on which a comment of ours tells of an environment, the oldest comment first.
// Anyone else's records come apart from those, and cost no request.
func withRecords(comments []github.PlacedComment, viewer string) (numbers []int, foreign []expiry.Entry) {
	for _, comment := range slices.Backward(comments) {
		entry, isEntry := expiry.EntryOf(comment.Comment, comment.On)
		switch {
		case !isEntry || !entry.MayExist():
		case !entry.IsOurs(viewer):
			foreign = append(foreign, entry)
		case !slices.Contains(numbers, comment.On):
			numbers = append(numbers, comment.On)
		}
	}
	return numbers, foreign
}

func (e Environments) read(ctx context.Context, numbers []int) ([]expiry.PullRequest, error) {
	var pulls []expiry.PullRequest
	for _, number := range numbers {
		pull, err := e.GitHub.PullRequest(ctx, number)
		if github.NotFound(err) { // it is an issue, where no apply leaves a record
			continue
		}
		if err != nil {
			return nil, err
		}
		pulls = append(pulls, pullRequestOf(pull))
	}
	return pulls, nil
}

func pullRequestOf(pull github.PullRequest) expiry.PullRequest {
	return expiry.PullRequest{Number: pull.Number, IsOpen: pull.Open, HasLabel: pull.HasLabel(expiry.LabelName)}
}

func (e Environments) warnOfLostLabels(pulls []expiry.PullRequest) {
	var names []string
	for _, pull := range pulls {
		if !pull.HasLabel {
			names = append(names, "#"+strconv.Itoa(pull.Number))
		}
	}
	if len(names) > 0 {
		e.Notices.Warnf("put the label `%s` on %s. Without it an environment is found only while its comment is among the last %s",
			expiry.LabelName, prose.Codes(names, 20), prose.Number(recentComments))
	}
}

func hasNumber(pulls []expiry.PullRequest, number int) bool {
	return slices.ContainsFunc(pulls, func(pull expiry.PullRequest) bool { return pull.Number == number })
}
