package publish

import (
	"cmp"
	"context"

	"github.com/tfwarden/tfwarden/internal/alert"
	"github.com/tfwarden/tfwarden/internal/drift"
)

// PagerDuty is the channel that pages for a failed check, and for drift that nobody has taken.
type PagerDuty struct{ Integration alert.PagerDuty }

// Send implements Channel.
func (p PagerDuty) Send(ctx context.Context, news News) (missed []string, last error) {
	last = p.sendCheck(ctx, news)
	for _, root := range news.Roots {
		err := p.sendRoot(ctx, root)
		if err != nil {
			missed = append(missed, root.ID)
		}
		last = cmp.Or(err, last)
	}
	return missed, last
}

// Rewind implements Channel.
func (PagerDuty) Rewind(state, before drift.State) drift.State {
	state.Paged = before.Paged
	return state
}

// sendCheck keeps one alert for all the checks of a run that failed. Resolving it
// is harmless when it is not open, so nothing has to remember it. Bad input has an
// alert of its own, under a key that the corrected inputs will give too.
func (p PagerDuty) sendCheck(ctx context.Context, news News) error {
	checkKey := "tfwarden-check-" + news.ID
	inputKey := "tfwarden-input-" + news.JobID
	if news.BadInput {
		return p.Integration.Trigger(ctx, inputKey, *news.Failure)
	}
	var err error
	if news.Failure == nil {
		err = p.Integration.Resolve(ctx, checkKey)
	} else {
		err = p.Integration.Trigger(ctx, checkKey, *news.Failure)
	}
	if err != nil {
		return err
	}
	return p.Integration.Resolve(ctx, inputKey)
}

// sendRoot pages only with an issue, which is what will end the alert.
func (p PagerDuty) sendRoot(ctx context.Context, root RootNews) error {
	key := "tfwarden-drift-" + root.ID
	switch {
	case root.Step.Page && root.HasIssue:
		return p.Integration.Trigger(ctx, key, root.Message("Drift that nobody has taken"))
	case root.Step.Unpage:
		return p.Integration.Resolve(ctx, key)
	}
	return nil
}
