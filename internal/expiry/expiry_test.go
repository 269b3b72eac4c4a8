package expiry_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/expiry"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

const (
	key = review.Key("the key")
	app = "deployer[bot]"
)

var now = time.Date(2025, time.March, 1, 12, 0, 0, 0, time.UTC)

// record is of an environment in the state with that digest, with that long left to live.
func record(pull int, state string, left time.Duration) expiry.Record {
	return expiry.Record{PullRequest: pull, Location: state, Root: "preview", Path: "envs/preview", Owner: "dana", Expires: now.Add(left)}
}

func tornDown(r expiry.Record) expiry.Record {
	r.Expires = time.Time{}
	r.TornDown = now
	return r
}

func changed(r expiry.Record, change func(*expiry.Record)) expiry.Record {
	change(&r)
	return r
}

func by(author string, r expiry.Record) github.Comment {
	return github.Comment{Author: author, Body: r.Line(key)}
}

// threadOf takes the comments to be written in this order, unless they have a time.
func threadOf(pull int, comments ...github.Comment) expiry.Thread {
	for i := range comments {
		comments[i].ID = int64(100*pull + i)
	}
	return expiry.ThreadOf(comments, pull, app)
}

func damaged(state string) github.Comment {
	return github.Comment{Author: app, Body: "<!-- tfwarden:environment v1 state=" + state + " ? -->"}
}

func open(number int, comments ...github.Comment) expiry.PullRequest {
	return expiry.PullRequest{Number: number, IsOpen: true, HasLabel: true, Thread: threadOf(number, comments...)}
}

func closed(number int, comments ...github.Comment) expiry.PullRequest {
	pull := open(number, comments...)
	pull.IsOpen = false
	return pull
}

func TestWhichRecordIsBelieved(t *testing.T) {
	good := record(1, "aa", time.Hour)
	_, signature, _ := strings.Cut(good.Line(key), "state=aa ")
	for name, c := range map[string]struct {
		author, body string
		key          review.Key
		isEdited     bool
		doubt        string
	}{
		"a bot's":                         {author: app, body: good.Line("")},
		"a bot's signed one, without key": {author: app, body: good.Line(key)},
		"a person's, signed":              {author: "dana", body: good.Line(key), key: key},
		"a teardown under an odd name":    {author: app, body: changed(tornDown(good), func(r *expiry.Record) { r.Label = "a b" }).Line("")},

		"a person's, without key": {author: "dana", body: good.Line(key), doubt: "personal token"},
		"edited":                  {author: app, body: good.Line(""), isEdited: true, doubt: "someone edited"},
		"an older one, put back":  {author: app, body: good.Line(key), key: key, isEdited: true, doubt: "someone edited"},
		"not signed":              {author: app, body: good.Line(""), key: key, doubt: "written without `plan-key`"},
		"under another key":       {author: app, body: good.Line("other"), key: key, doubt: "another `plan-key`"},
		"another pull request's":  {author: app, body: record(2, "aa", 0).Line(key), key: key, doubt: "another pull request"},
		"moved to another state":  {author: app, body: "<!-- tfwarden:environment v1 state=bb " + signature, doubt: "damaged"},
		"cut short":               {author: app, body: good.Line("")[:60], doubt: "damaged"},
		"without a time":          {author: app, body: changed(good, func(r *expiry.Record) { r.Expires = time.Time{} }).Line(""), doubt: "damaged"},
		"of a later version":      {author: app, body: strings.Replace(good.Line(""), " v1 ", " v2 ", 1), doubt: "newer tfwarden"},
		"with a script in it":     {author: app, body: changed(good, func(r *expiry.Record) { r.Path = "$(id)" }).Line(key), key: key, doubt: "its path"},
	} {
		entry, isEntry := expiry.EntryOf(github.Comment{Author: c.author, Body: c.body}, 1)
		doubt := entry.WhyNotBelieved(c.key, c.isEdited)
		if !isEntry || !strings.Contains(doubt, c.doubt) || (doubt == "") != (c.doubt == "") {
			t.Errorf("%s: got %q, want %q", name, doubt, c.doubt)
		}
	}
}

func TestTheSignatureCoversEveryField(t *testing.T) {
	for name, change := range map[string]func(*expiry.Record){
		"pull request": func(r *expiry.Record) { r.PullRequest++ },
		"state":        func(r *expiry.Record) { r.Location = "bb" },
		"name":         func(r *expiry.Record) { r.Root = "prod" },
		"path":         func(r *expiry.Record) { r.Path = "prod" },
		"workspace":    func(r *expiry.Record) { r.Workspace = "prod" },
		"label":        func(r *expiry.Record) { r.Label = "prod" },
		"owner":        func(r *expiry.Record) { r.Owner = "sam" },
		"expiry":       func(r *expiry.Record) { r.Expires = now },
		"teardown":     func(r *expiry.Record) { r.TornDown = now },
	} {
		entry, _ := expiry.EntryOf(by(app, record(1, "aa", time.Hour)), 1)
		change(&entry.Record)
		if entry.WhyNotBelieved(key, false) == "" {
			t.Errorf("the %s can be changed", name)
		}
	}
}

func TestOnlyTheFirstLineIsARecord(t *testing.T) {
	for _, start := range []string{"> ", "\n", "A plan with this value: "} {
		if _, isEntry := expiry.EntryOf(github.Comment{Body: start + record(1, "aa", 0).Line("")}, 1); isEntry {
			t.Errorf("a record counts after %q", start)
		}
	}
}

func TestWhichNamesMayStandInAMatrix(t *testing.T) {
	for text, isPlain := range map[string]bool{
		".": true, "envs/preview": true, "app:pr-12:eu_west": true, "v1.2+x@y=z": true,
		"": false, "a b": false, "a,b": false, "a\nb": false, "a\n": false, "-rf": false, "envs/*": false, "$(id)": false, "`id`": false, "a;b": false,
		"a'b": false, `a"b`: false, "${{x}}": false, "/etc": false, strings.Repeat("a", 201): false,
	} {
		good := record(1, "aa", 0)
		testkit.Equal(t, changed(good, func(r *expiry.Record) { r.Root = text }).CheckNames() == nil, isPlain)
		testkit.Equal(t, changed(good, func(r *expiry.Record) { r.Path = text }).CheckNames() == nil, isPlain)
		testkit.Equal(t, changed(good, func(r *expiry.Record) { r.Workspace = text }).CheckNames() == nil, isPlain || text == "")
		testkit.Equal(t, changed(good, func(r *expiry.Record) { r.Label = text }).CheckNames() == nil, isPlain || text == "")
	}
	testkit.WantError(t, expiry.Record{Root: "a", Path: "a/../../b"}.CheckNames(), "leads out")
	testkit.WantError(t, expiry.Record{Root: "All", Path: "a"}.CheckNames(), "more than one root")
}

func TestWhatIsDue(t *testing.T) {
	editedLast := by(app, record(1, "aa", time.Hour))
	editedLast.UpdatedAt = now
	inWorkspace := changed(record(1, "aa", 0), func(r *expiry.Record) {
		r.Root = "envs/preview:pr-1"
		r.Workspace = "pr-1"
	})
	withVarFile := changed(record(1, "bb", 0), func(r *expiry.Record) { r.Root = "envs/preview:eu" })
	othersKey := github.Comment{Author: app, Body: changed(record(1, "bb", 0), func(r *expiry.Record) { r.Root = "db" }).Line("other")}

	for name, c := range map[string]struct {
		pulls     []expiry.PullRequest
		choice    expiry.Choice
		edited    map[int64]bool
		want, gap string
	}{
		"the due ones come first, the oldest at the top": {
			pulls: []expiry.PullRequest{
				open(1, by(app, record(1, "aa", time.Second))),
				closed(2, by(app, record(2, "bb", time.Hour))),
				open(3, by(app, record(3, "cc", 0))),
			},
			want: "3:cc:expired 2:bb:closed 1:aa:",
		},
		"two on one pull request": {
			pulls: []expiry.PullRequest{open(1, by(app, record(1, "aa", time.Hour)), by(github.ActionsBot, record(1, "bb", 0)))},
			want:  "1:bb:expired 1:aa:",
		},
		"torn down under a new token": {
			pulls: []expiry.PullRequest{{Number: 1, Thread: threadOf(1, by(github.ActionsBot, record(1, "aa", 0)), by(app, tornDown(record(1, "aa", 0))))}},
		},
		"a label that outlives the records": {
			pulls: []expiry.PullRequest{closed(1, by(app, tornDown(record(1, "aa", 0))))},
			gap:   "unless one was deleted, remove the label",
		},
		"a state that an open pull request's damaged record names": {
			pulls: []expiry.PullRequest{closed(1, by(app, record(1, "aa", 0))), open(2, damaged("aa"))},
			want:  "1:aa:", gap: "damaged",
		},
		"a state that an open pull request's edited record names": {
			pulls:  []expiry.PullRequest{closed(1, by(app, record(1, "aa", 0))), open(2, by(app, record(2, "aa", 0)))},
			edited: map[int64]bool{200: true},
			want:   "1:aa:", gap: "someone edited",
		},
		"an edit does not take a record out of the choice": {
			pulls:  []expiry.PullRequest{closed(1, othersKey)},
			edited: map[int64]bool{100: true},
			choice: expiry.Choice{Names: []string{"preview"}},
			gap:    "someone edited",
		},
		"a name chooses the root in each workspace": {
			pulls:  []expiry.PullRequest{closed(1, by(app, inWorkspace), by(app, withVarFile))},
			choice: expiry.Choice{Names: []string{"./envs/preview/"}},
			want:   "1:aa:closed",
		},
		"the comment that was written last counts": {
			pulls: []expiry.PullRequest{open(1, editedLast, by(app, record(1, "aa", 0)))},
			want:  "1:aa:",
		},
		"an old record that a stranger posts anew": {
			pulls: []expiry.PullRequest{open(1, by(app, record(1, "aa", time.Hour)), by("stranger", record(1, "aa", 0)))},
			want:  "1:aa:",
		},
		"a state that another pull request still uses": {
			pulls: []expiry.PullRequest{closed(1, by(app, record(1, "aa", 0))), open(2, by(app, record(2, "aa", time.Hour)))},
			want:  "1:aa: 2:aa:",
		},
		"a label without a record": {pulls: []expiry.PullRequest{closed(1)}, gap: "If its comment was deleted"},
		"a label with another token's record": {
			pulls: []expiry.PullRequest{closed(1, by("other[bot]", record(1, "aa", 0)))},
			gap:   "posted by `other[bot]`",
		},
		"a doubted record hides no other": {
			pulls: []expiry.PullRequest{closed(1, othersKey, by(app, record(1, "aa", 0)))},
			want:  "1:aa:closed", gap: "another `plan-key`",
		},
		"nor matters if it is not chosen": {
			pulls:  []expiry.PullRequest{closed(1, othersKey, by(app, record(1, "aa", 0)))},
			choice: expiry.Choice{Names: []string{"preview"}, Directories: []string{"envs/*"}},
			want:   "1:aa:closed",
		},
		"what cannot be read may be a chosen one": {
			pulls:  []expiry.PullRequest{closed(1, github.Comment{Author: app, Body: "<!-- tfwarden:environment v9 state=aa ? -->"})},
			choice: expiry.Choice{Names: []string{"preview"}},
			gap:    "Use that release",
		},
	} {
		t.Run(name, func(t *testing.T) {
			states := map[string]string{}
			for _, pull := range c.pulls {
				for i := range pull.Thread.Ours {
					entry := &pull.Thread.Ours[i]
					entry.Comment.URL = fmt.Sprint(entry.Comment.ID)
					states[entry.Comment.URL] = entry.Location
				}
			}
			inventory, gaps := expiry.Take(expiry.Facts{PullRequests: c.pulls, Edited: c.edited, Key: key, Choice: c.choice, Now: now})
			var got []string
			for _, e := range inventory.Environments {
				got = append(got, fmt.Sprintf("%d:%s:%s", e.PullRequest, states[e.URL], e.Due))
			}
			testkit.Equal(t, strings.Join(got, " "), c.want)
			if said := strings.Join(gaps, "\n"); !strings.Contains(said, c.gap) || (said == "") != (c.gap == "") {
				t.Errorf("got the gaps %q, want %q", said, c.gap)
			}
		})
	}
}

func TestWhenAPullRequestStillHasAnEnvironment(t *testing.T) {
	gone := by(app, tornDown(record(1, "aa", 0)))
	testkit.Equal(t, threadOf(1, gone).HasEnvironment(), false)
	testkit.Equal(t, threadOf(1, gone, by("other[bot]", record(1, "aa", 0))).HasEnvironment(), false)
	testkit.Equal(t, threadOf(1, gone, by("other[bot]", record(1, "bb", 0))).HasEnvironment(), true)
	testkit.Equal(t, threadOf(1, gone, by(app, record(1, "bb", 0))).HasEnvironment(), true)
}

func TestOnlyOnesOwnCommentIsEdited(t *testing.T) {
	thread := threadOf(1, by(app, record(1, "aa", 0)), by(github.ActionsBot, record(1, "aa", 0)), by(github.ActionsBot, record(1, "bb", 0)))
	testkit.Equal(t, thread.CommentToEdit("aa", app), 100)
	testkit.Equal(t, thread.CommentToEdit("bb", app), 0)
}
