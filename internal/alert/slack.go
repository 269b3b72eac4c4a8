package alert

import (
	"context"
	"fmt"
	"strings"

	"github.com/tfwarden/tfwarden/internal/httpx"
)

// Slack takes 50 blocks in a message and 3,000 characters in a section.
const (
	slackMessages = 24 // of two blocks each
	slackSection  = 3000
)

// Slack is an incoming webhook.
type Slack struct {
	Webhook string
	HTTP    httpx.Policy
}

type slackText struct {
	Type     string `json:"type"`
	Text     string `json:"text"`
	Emoji    *bool  `json:"emoji,omitempty"`
	Verbatim bool   `json:"verbatim,omitempty"`
}

type slackBlock struct {
	Type     string      `json:"type"`
	Text     *slackText  `json:"text,omitempty"`
	Elements []slackText `json:"elements,omitempty"`
}

type slackPayload struct {
	Text   string       `json:"text"`
	Markup bool         `json:"mrkdwn"`
	Blocks []slackBlock `json:"blocks"`
}

var slackEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// section is plain text, in which nothing is markup or a mention.
func section(text string) slackBlock {
	return slackBlock{Type: "section", Text: &slackText{Type: "plain_text", Text: clip(slackEscaper.Replace(text), slackSection), Emoji: new(bool)}}
}

// Send posts all the messages as one, since a webhook takes one a second.
func (s Slack) Send(ctx context.Context, messages []Message) error {
	if len(messages) == 0 {
		return nil
	}
	payload := slackPayload{Text: clip(slackEscaper.Replace(messages[0].Title), slackSection)}
	for i, m := range messages {
		if i == slackMessages {
			payload.Blocks = append(payload.Blocks, section(fmt.Sprintf("And %d more roots. The run has them all.", len(messages)-i)))
			break
		}
		payload.Blocks = append(payload.Blocks, section(strings.Join(append([]string{m.Title}, firstLines(m.Lines, 10)...), "\n• ")))
		var links []slackText
		for _, link := range m.Links {
			links = append(links, slackText{Type: "mrkdwn", Text: "<" + slackEscaper.Replace(link.URL) + "|" + link.Text + ">", Verbatim: true})
		}
		if len(links) > 0 {
			payload.Blocks = append(payload.Blocks, slackBlock{Type: "context", Elements: links})
		}
	}
	if err := post(ctx, s.HTTP, s.Webhook, payload); err != nil {
		return fmt.Errorf("tell Slack: %w. Check `slack-webhook`", err)
	}
	return nil
}
