package actions

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestPrintedTextIsNeverACommand(t *testing.T) {
	var b strings.Builder
	log := NewLog(&b, true)
	log.Print("::a::\n \t::b::\nx\r::c::\n\u00a0\u200b:\u200b:d::\nx ##[error]e\narn:aws:s3:::bucket")
	want := ": :a::\n \t: :b::\nx\r: :c::\n\u00a0\u200b: :d::\nx ## [error]e\narn:aws:s3:::bucket\n"
	if b.String() != want {
		t.Errorf("got %q", b.String())
	}
	b.Reset()
	log.Annotate(Annotation{Error: true, Title: "a,b::c", Message: "100%\nx", File: "m.tf", Line: 3})
	if want := "::error file=m.tf,line=3,title=a%2Cb%3A%3Ac::100%25%0Ax\n"; b.String() != want {
		t.Errorf("got %q", b.String())
	}
}

func TestAValueCannotForgeAnOutput(t *testing.T) {
	w := Workflow{outputFile: filepath.Join(t.TempDir(), "out")}
	if err := w.SetOutputs(map[string]string{"a": "x\nEOF\nverdict=passed", "b": "y"}); err != nil {
		t.Fatal(err)
	}
	m := regexp.MustCompile(`^a<<(\w{20,})\nx\nEOF\nverdict=passed\n(\w+)\nb=y\n$`).FindStringSubmatch(testkit.Read(t, w.outputFile))
	if m == nil || m[1] != m[2] {
		t.Errorf("got %q", testkit.Read(t, w.outputFile))
	}
}

func TestTheSummaryKeepsWhatOthersWrote(t *testing.T) {
	w := Workflow{summaryFile: filepath.Join(t.TempDir(), "summary")}
	testkit.Write(t, w.summaryFile, "theirs ")
	s := w.Summary()
	if s.Set("cancelled") != nil || s.Set("final") != nil || testkit.Read(t, w.summaryFile) != "theirs final" {
		t.Errorf("got %q", testkit.Read(t, w.summaryFile))
	}
}

func TestMaskable(t *testing.T) {
	outputs := map[string]string{"blocked": `["db.customers2024"]`}
	for secret, want := range map[string]bool{
		"3v4N15jd": true, "correct-horse-battery": true,
		"true": false, "postgres": false, "12345678": false, "{\n  \"a\": \"bcdefgh1\"\n}": false, "a1::bcdefgh": false, "customers2024": false,
	} {
		if Maskable(secret, outputs) != want {
			t.Errorf("Maskable(%q) = %v", secret, !want)
		}
	}
}

func TestEvents(t *testing.T) {
	type facts struct {
		pr                    int
		head, branch, baseSHA string
	}
	for event, c := range map[string]struct {
		payload string
		want    facts
	}{
		"pull_request_review": {`{"pull_request":{"number":3,"head":{"sha":"h"},"base":{"ref":"main","sha":"b"}}}`, facts{3, "h", "main", "b"}},
		"issue_comment":       {`{"issue":{"number":4,"pull_request":{"url":"u"}}}`, facts{pr: 4}},
		"issues":              {`{"issue":{"number":4}}`, facts{}},
		"merge_group": {`{"merge_group":{"head_ref":"refs/heads/gh-readonly-queue/main/pr-5-ab12","base_ref":"refs/heads/main","base_sha":"b"}}`,
			facts{5, "", "main", "b"}},
		"push": {`{"before":"0000000000000000000000000000000000000000"}`, facts{}},
	} {
		env := map[string]string{"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": event, "GITHUB_EVENT_PATH": filepath.Join(t.TempDir(), "e")}
		testkit.Write(t, env["GITHUB_EVENT_PATH"], c.payload)
		w, err := Read(func(name string) string { return env[name] })
		if got := (facts{w.PullRequest, w.HeadSHA, w.BaseRef, w.BaseSHA}); err != nil || got != c.want {
			t.Errorf("%s: got %v, %v", event, got, err)
		}
	}
}

func TestDebug(t *testing.T) {
	for _, c := range []struct {
		inWorkflow bool
		text, want string
	}{
		{true, "GET /user", "::debug::GET /user\n"},
		{true, "100%\r\n::error::x ##[error]y", "::debug::100%25%0D%0A: :error::x ## [error]y\n"},
		{false, "GET /user", "debug: GET /user\n"},
		{false, "100%\nmore\n", "debug: 100%\nmore\n"},
	} {
		var b strings.Builder
		NewLog(&b, c.inWorkflow).Debug(c.text)
		if b.String() != c.want {
			t.Errorf("%q: got %q, want %q", c.text, b.String(), c.want)
		}
	}
}

func TestBranch(t *testing.T) {
	for ref, want := range map[string]string{
		"refs/heads/main": "main", "main": "main", "release/v1": "release/v1", "refs/tags/main": "", "refs/pull/1/merge": "", "": "",
	} {
		w := Workflow{Ref: ref}
		if w.Branch() != want {
			t.Errorf("%q: got %q, want %q", ref, w.Branch(), want)
		}
	}
}

func TestAttempt(t *testing.T) {
	env := map[string]string{"GITHUB_ACTIONS": "true", "GITHUB_RUN_ATTEMPT": "2"}
	w, err := Read(func(name string) string { return env[name] })
	if err != nil || w.Attempt != 2 {
		t.Errorf("got %d, %v", w.Attempt, err)
	}
}
