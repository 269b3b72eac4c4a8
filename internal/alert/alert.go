// Package alert tells Slack and PagerDuty. What it is given holds addresses and
// attribute names, never values. Its errors hold no URL and no key.
package alert

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"

	"github.com/tfwarden/tfwarden/internal/httpx"
)

// Message is one piece of news in plain text.
type Message struct {
	Title string
	Lines []string
	Links []Link
}

// Link is a page of ours on GitHub.
type Link struct {
	Text string `json:"text"`
	URL  string `json:"href"`
}

// errorCode matches the short words that Slack answers with. Other replies are
// not quoted, since a proxy's error page may repeat the URL.
var errorCode = regexp.MustCompile(`^[a-z_]{3,40}$`)

func post[T any](ctx context.Context, policy httpx.Policy, url string, payload T) error {
	body, err := json.Marshal(payload)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return errors.New("its URL is not valid")
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := httpx.NewClient(policy).Do(request)
	if err != nil {
		return httpx.StripURL(err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return nil
	}
	reply, _ := io.ReadAll(io.LimitReader(response.Body, 100))
	if errorCode.Match(reply) {
		return fmt.Errorf("it answered %d %s", response.StatusCode, reply)
	}
	return fmt.Errorf("it answered %d", response.StatusCode)
}

// clip shortens text to at most limit bytes, and so to no more characters.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len("…")], "") + "…"
}

const maxLineBytes = 250

// firstLines keeps at most limit lines, each short, and counts the rest.
func firstLines(lines []string, limit int) []string {
	var kept []string
	for _, line := range lines[:min(limit, len(lines))] {
		kept = append(kept, clip(line, maxLineBytes))
	}
	if len(lines) > limit {
		kept = append(kept, fmt.Sprintf("and %d more", len(lines)-limit))
	}
	return kept
}
