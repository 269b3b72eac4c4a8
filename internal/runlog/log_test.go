package runlog

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/secret"
)

func secretsOf(texts ...string) *secret.Set {
	secrets := &secret.Set{}
	secrets.Add(texts...)
	return secrets
}

func TestARootsLinesWaitButItsDebugLinesDoNot(t *testing.T) {
	var out strings.Builder
	log := New(actions.NewLog(&out, true), secretsOf("production", "hunter-2"), true).ForRoot("production", true)
	log.Announce("Planning", "production")
	log.Print("it said hunter-2")
	log.Debugf("run: login %s", "hunter-2")
	log.Flush("title")
	const want = "::debug::production: run: login (sensitive)\n::group::title\nPlanning `production`\nit said (sensitive)\n::endgroup::\n"
	if out.String() != want {
		t.Errorf("got %q", out.String())
	}
}

func TestDebugLinesAreOffByDefault(t *testing.T) {
	var out strings.Builder
	New(actions.NewLog(&out, true), secretsOf(), false).Debugf("a decision")
	if out.Len() > 0 {
		t.Errorf("got %q", out.String())
	}
}

func TestNoticesAreScrubbedSentences(t *testing.T) {
	var run result.Run
	notices := NewNotices(&run, secretsOf("hunter-2"))
	notices.Warnf("%s leaked", "hunter-2")
	notices.Fail(t.Context(), errors.New("it was hunter-2"), result.ReasonInput)
	if run.Warnings[0] != "(sensitive) leaked." || *run.Failure != (result.Failure{Reason: result.ReasonInput, Message: "It was (sensitive)."}) {
		t.Errorf("got %q and %+v", run.Warnings, run.Failure)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	notices.Fail(cancelled, errors.New("a consequence"), result.ReasonInput)
	if run.Reason() != result.ReasonCancelled {
		t.Errorf("got %+v", run.Failure)
	}
}
