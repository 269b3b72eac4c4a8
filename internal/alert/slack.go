package alert

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tfwarden/tfwarden/internal/httpx"
)

// Slack takes 50 blocks in a message and 3,000 characters in a section.
const (
	maxSlackMessages = 24 // of two blocks each
	maxSlackSection  = 3000
)

// maxSlackPost is in bytes of JSON. Slack documents no limit on the whole, but refuses some 13,000 characters.
const maxSlackPost = 9500

// maxSlackLines keeps one message short enough to read in a channel.
const maxSlackLines = 10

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

// Send posts all the messages as one, since a webhook takes one a second.
func (s Slack) Send(ctx context.Context, messages []Message) error {
	if len(messages) == 0 {
		return nil
	}
	shown := min(len(messages), maxSlackMessages)
	for shown > 0 && !payloadOf(messages, shown).fits() {
		shown--
	}
	err := post(ctx, s.HTTP, s.Webhook, payloadOf(messages, shown))
	if err != nil {
		return fmt.Errorf("tell Slack: %w. Check `slack-webhook`", err)
	}
	return nil
}

// payloadOf shows the first of the messages, and counts the rest.
func payloadOf(messages []Message, shown int) slackPayload {
	payload := slackPayload{Text: slackEscaper.Replace(clip(messages[0].Title, maxLineBytes))}
	for _, m := range messages[:shown] {
		payload.Blocks = append(payload.Blocks, messageBlocks(m)...)
	}
	omitted := len(messages) - shown
	if omitted > 0 {
		payload.Blocks = append(payload.Blocks, sectionBlock(fmt.Sprintf("And %d more roots. The run has them all.", omitted)))
	}
	return payload
}

func (p slackPayload) fits() bool {
	body, err := json.Marshal(p)
	return err == nil && len(body) <= maxSlackPost
}

func messageBlocks(m Message) []slackBlock {
	lines := append([]string{m.Title}, firstLines(m.Lines, maxSlackLines)...)
	blocks := []slackBlock{sectionBlock(strings.Join(lines, "\n• "))}
	if len(m.Links) > 0 {
		blocks = append(blocks, linksBlock(m.Links))
	}
	return blocks
}

// sectionBlock is plain text, in which nothing is markup or a mention.
func sectionBlock(text string) slackBlock {
	return slackBlock{Type: "section", Text: &slackText{Type: "plain_text", Text: escapeAndClip(text), Emoji: new(false)}}
}

func linksBlock(links []Link) slackBlock {
	block := slackBlock{Type: "context"}
	for _, link := range links {
		markup := "<" + slackEscaper.Replace(link.URL) + "|" + link.Text + ">"
		block.Elements = append(block.Elements, slackText{Type: "mrkdwn", Text: markup, Verbatim: true})
	}
	return block
}

func escapeAndClip(text string) string { return clip(slackEscaper.Replace(text), maxSlackSection) }
