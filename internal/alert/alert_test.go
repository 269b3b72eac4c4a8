package alert_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tfwarden/tfwarden/internal/alert"
	"github.com/tfwarden/tfwarden/internal/httpx"
	"github.com/tfwarden/tfwarden/internal/test/fakealerts"
	"github.com/tfwarden/tfwarden/internal/test/faults"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

var noWait = httpx.Policy{Pace: testkit.NoWait}

var drift = alert.Message{
	Title: "Drift in <!channel> & prod",
	Lines: []string{"t.a changed"},
	Links: []alert.Link{{Text: "Run", URL: "https://github.test/run?a&b"}},
}

// huge is past every limit, in characters of several bytes.
var huge = alert.Message{
	Title: strings.Repeat("é", 400),
	Lines: slices.Repeat([]string{strings.Repeat("é<", 1000)}, 500),
	Links: drift.Links,
}

func slack(server *fakealerts.Server) alert.Slack {
	return alert.Slack{Webhook: server.Webhook, HTTP: noWait}
}

func pagerDuty(server *fakealerts.Server) alert.PagerDuty {
	return alert.PagerDuty{URL: server.PagerDutyURL, RoutingKey: fakealerts.RoutingKey, Source: "acme/infra", HTTP: noWait}
}

func TestSlackGetsOnePostInWhichNothingIsMarkup(t *testing.T) {
	server := fakealerts.New(t)
	testkit.NoError(t, slack(server).Send(t.Context(), nil))
	testkit.Equal(t, server.TakeRequests(), nil)

	testkit.NoError(t, slack(server).Send(t.Context(), []alert.Message{drift, {Title: "*dev*"}}))
	equalJSON(t, server.TakeMessages(), `{"text": "Drift in &lt;!channel&gt; &amp; prod", "mrkdwn": false, "blocks": [
		{"type": "section", "text": {"type": "plain_text", "text": "Drift in &lt;!channel&gt; &amp; prod\n• t.a changed", "emoji": false}},
		{"type": "context", "elements": [{"type": "mrkdwn", "text": "<https://github.test/run?a&amp;b|Run>", "verbatim": true}]},
		{"type": "section", "text": {"type": "plain_text", "text": "*dev*", "emoji": false}}
	]}`)
}

// The server refuses what is over the limits.
func TestSlackCountsWhatDoesNotFit(t *testing.T) {
	long := alert.Message{Title: "prod", Lines: slices.Repeat([]string{"x"}, 13)}
	server := fakealerts.New(t)
	for want, messages := range map[string][]alert.Message{
		"And 29 more roots": slices.Repeat([]alert.Message{huge}, 30),
		"And 1 more roots":  slices.Repeat([]alert.Message{drift}, 25),
		"• and 3 more":      {long},
	} {
		testkit.NoError(t, slack(server).Send(t.Context(), messages))
		wantWholeText(t, server.TakeMessages(), want)
	}
}

func TestSlackShowsOrCountsEveryRoot(t *testing.T) {
	wordy := alert.Message{Title: "prod", Lines: slices.Repeat([]string{strings.Repeat("x", 100)}, 10), Links: drift.Links}
	server := fakealerts.New(t)
	testkit.NoError(t, slack(server).Send(t.Context(), slices.Repeat([]alert.Message{wordy}, 20)))
	posts := server.TakeMessages()
	testkit.Equal(t, strings.Count(posts[0], `prod\n`), 7)
	wantWholeText(t, posts, "And 13 more roots")
}

func TestAPagerDutyAlertLastsUntilItsKeyIsResolved(t *testing.T) {
	server := fakealerts.New(t)
	pager := pagerDuty(server)
	testkit.NoError(t, pager.Trigger(t.Context(), "prod", alert.Message{Title: "Earlier"}))
	testkit.NoError(t, pager.Trigger(t.Context(), "prod", drift))
	testkit.NoError(t, pager.Resolve(t.Context(), "dev"))
	equalJSON(t, server.OpenAlerts(), `{
		"routing_key": "`+fakealerts.RoutingKey+`", "event_action": "trigger", "dedup_key": "prod",
		"links": [{"text": "Run", "href": "https://github.test/run?a&b"}],
		"payload": {
			"summary": "Drift in <!channel> & prod", "source": "acme/infra", "severity": "error",
			"custom_details": {"details": ["t.a changed"]}
		}
	}`)

	testkit.NoError(t, pager.Resolve(t.Context(), "prod"))
	testkit.Equal(t, server.OpenAlerts(), nil)
}

func TestPagerDutyCountsWhatDoesNotFit(t *testing.T) {
	server := fakealerts.New(t)
	testkit.NoError(t, pagerDuty(server).Trigger(t.Context(), "prod", alert.Message{Title: strings.Repeat("é", 2000), Lines: huge.Lines}))
	wantWholeText(t, server.OpenAlerts(), "and 400 more")
}

func TestAServerErrorIsRetried(t *testing.T) {
	server := fakealerts.New(t)
	server.Faults.Inject(faults.Rule{Kind: faults.ErrorBefore})
	testkit.NoError(t, slack(server).Send(t.Context(), []alert.Message{drift}))
	testkit.Equal(t, len(server.TakeRequests()), 2)
	testkit.Equal(t, len(server.TakeMessages()), 1)
}

func TestErrorsHoldNoURLAndNoKey(t *testing.T) {
	for want, rule := range map[string]faults.Rule{
		"it answered 404 no_service. Check": {Reply: faults.Respond(http.StatusNotFound, "no_service")},
		"it answered 403. Check":            {Reply: faults.Respond(http.StatusForbidden, fakealerts.WebhookPath+fakealerts.RoutingKey)},
		"gave up after 4 tries":             {Kind: faults.DropBefore},
	} {
		server := fakealerts.New(t)
		rule.Always = true
		server.Faults.Inject(rule)
		slackErr := slack(server).Send(t.Context(), []alert.Message{drift})
		pagerErr := pagerDuty(server).Resolve(t.Context(), "prod")
		testkit.WantError(t, slackErr, "tell Slack: "+want)
		testkit.WantError(t, pagerErr, "tell PagerDuty: "+want)
		text := slackErr.Error() + pagerErr.Error()
		if strings.Contains(text, fakealerts.WebhookPath) || strings.Contains(text, fakealerts.RoutingKey) {
			t.Errorf("a secret is in %q", text)
		}
	}

	broken := slack(fakealerts.New(t))
	broken.Webhook += "\n"
	testkit.Equal(t, fmt.Sprint(broken.Send(t.Context(), []alert.Message{drift})), "tell Slack: its URL is not valid. Check `slack-webhook`")
}

// equalJSON expects one body.
func equalJSON(t *testing.T, bodies []string, want string) {
	t.Helper()
	var gotValue, wantValue any
	testkit.NoError(t, json.Unmarshal([]byte(strings.Join(bodies, "")), &gotValue))
	testkit.NoError(t, json.Unmarshal([]byte(want), &wantValue))
	testkit.Equal(t, gotValue, wantValue)
}

// wantWholeText expects the text in bodies in which no character was cut in two.
func wantWholeText(t *testing.T, bodies []string, text string) {
	t.Helper()
	got := strings.Join(bodies, "")
	if !strings.Contains(got, text) {
		t.Errorf("%q is not in %s", text, got)
	}
	if strings.Contains(got, `\ufffd`) || strings.ContainsRune(got, utf8.RuneError) {
		t.Errorf("a character was cut in %s", got)
	}
}
