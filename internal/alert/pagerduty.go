package alert

import (
	"context"
	"fmt"

	"github.com/tfwarden/tfwarden/internal/httpx"
)

// PagerDutyURL is the Events API v2.
const PagerDutyURL = "https://events.pagerduty.com/v2/enqueue"

const (
	maxPagerSummary = 1024 // PagerDuty's limit
	maxPagerLines   = 100
)

// PagerDuty is one integration.
type PagerDuty struct {
	URL, RoutingKey string
	Source          string // the repository
	HTTP            httpx.Policy
}

type pagerEvent struct {
	RoutingKey string        `json:"routing_key"`
	Action     string        `json:"event_action"`
	DedupKey   string        `json:"dedup_key"`
	Payload    *pagerPayload `json:"payload,omitempty"`
	Links      []Link        `json:"links,omitempty"`
}

type pagerPayload struct {
	Summary  string              `json:"summary"`
	Source   string              `json:"source"`
	Severity string              `json:"severity"`
	Details  map[string][]string `json:"custom_details"`
}

// Trigger opens the alert with this key, or folds into it if it is open.
func (p PagerDuty) Trigger(ctx context.Context, key string, m Message) error {
	payload := &pagerPayload{
		Summary:  clip(m.Title, maxPagerSummary),
		Source:   p.Source,
		Severity: "error",
		Details:  map[string][]string{"details": firstLines(m.Lines, maxPagerLines)},
	}
	return p.send(ctx, pagerEvent{Action: "trigger", DedupKey: key, Links: m.Links, Payload: payload})
}

// Resolve ends the alert with this key. PagerDuty drops it if none is open.
func (p PagerDuty) Resolve(ctx context.Context, key string) error {
	return p.send(ctx, pagerEvent{Action: "resolve", DedupKey: key})
}

func (p PagerDuty) send(ctx context.Context, event pagerEvent) error {
	event.RoutingKey = p.RoutingKey
	if err := post(ctx, p.HTTP, p.URL, event); err != nil {
		return fmt.Errorf("tell PagerDuty: %w. Check `pagerduty-key` and `pagerduty-url`", err)
	}
	return nil
}
