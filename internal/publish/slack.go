package publish

import (
	"context"

	"github.com/tfwarden/tfwarden/internal/alert"
	"github.com/tfwarden/tfwarden/internal/drift"
)

var headlines = map[drift.News]string{drift.Found: "New drift", drift.Changed: "Drift changed", drift.Resolved: "Drift resolved"}

// Slack is the channel that hears whenever a root's findings change, and of each failed check.
type Slack struct{ Webhook alert.Slack }

// Send implements Channel.
func (s Slack) Send(ctx context.Context, news News) (missed []string, err error) {
	var (
		messages []alert.Message
		ids      []string
	)
	if news.Failure != nil {
		messages = append(messages, *news.Failure)
	}
	for _, root := range news.Roots {
		if root.Step.News != drift.NoNews {
			messages = append(messages, root.Message(headlines[root.Step.News]))
			ids = append(ids, root.ID)
		}
	}
	if err := s.Webhook.Send(ctx, messages); err != nil {
		return ids, err
	}
	return nil, nil
}

// Rewind implements Channel.
func (Slack) Rewind(state, before drift.State) drift.State {
	state.NotifiedDigest = before.NotifiedDigest
	return state
}
