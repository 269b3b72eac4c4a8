package command

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
)

const givenSecret = "given-secret-42"

// trial is one run of a made-up command, in a workflow.
type trial struct {
	run *result.Run
	log string
	dir string
}

func try(t *testing.T, row Command, branch string, options Options) trial {
	t.Helper()
	var log strings.Builder
	dir := t.TempDir()
	row.Name = "made-up"
	options.Command = row.Name
	options.Config = config.Names[0]
	options.Secrets = []string{givenSecret}
	host := Host{
		Dir:      dir,
		Environ:  []string{"PATH=" + os.Getenv("PATH")},
		Log:      actions.NewLog(&log, true),
		Workflow: &actions.Workflow{Active: true, Event: "push", Ref: "refs/heads/" + branch, DefaultBranch: "main"},
		Now:      time.Now,
	}
	run := runFrom(t.Context(), []Command{row}, options, host)
	return trial{run: run, log: log.String(), dir: dir}
}

func TestTheRowDecidesWhatComesBeforeACommand(t *testing.T) {
	for name, c := range map[string]struct {
		row          Command
		branch       string
		runs, preRun bool
	}{
		"a new command on a trusted branch": {Command{runsTool: true}, "main", true, true},
		"the same on another":               {Command{runsTool: true}, "topic", false, false},
		"one that may run anywhere":         {Command{runsTool: true, anyBranch: true}, "topic", true, true},
		"one that does not start the tool":  {Command{}, "main", true, false},
	} {
		ran := false
		c.row.run = func(context.Context, *setup, *result.Run) error {
			ran = true
			return nil
		}
		got := try(t, c.row, c.branch, Options{PreRun: "touch prepared"})
		_, err := os.Stat(filepath.Join(got.dir, "prepared"))
		if ran != c.runs || (err == nil) != c.preRun {
			t.Errorf("%s: the command ran: %t; pre-run: %v", name, ran, err)
		}
		if refused := got.run.Reason() == result.ReasonDenied; refused == c.runs {
			t.Errorf("%s: the failure is %v", name, got.run.Failure)
		}
	}
}

func TestApplyNeedsATrustedBranch(t *testing.T) {
	apply, _ := find(Table(), result.CommandApply)
	if got := try(t, apply, "topic", Options{}).run.Failure; got == nil || !strings.HasPrefix(got.Message, "Nothing was applied") {
		t.Errorf("got %v", got)
	}
}

func TestAPanicFailsTheRunAndLeavesItsStack(t *testing.T) {
	got := try(t, Command{run: func(context.Context, *setup, *result.Run) error { panic("bad " + givenSecret) }}, "main", Options{})
	if got.run.State() != result.StateError || !strings.Contains(got.run.Failure.Message, "bad (sensitive)") {
		t.Errorf("the failure is %v", got.run.Failure)
	}
	if !strings.Contains(got.log, "run_test.go:") || strings.Contains(got.log, givenSecret) {
		t.Errorf("the log is:\n%s", got.log)
	}
}

func TestOneRootsPanicStaysWithItAndItsSecretsDoNot(t *testing.T) {
	const learnt = "learnt-secret-42"
	run := func(ctx context.Context, s *setup, run *result.Run) error {
		chosen := []roots.Root{roots.New(config.Root{Path: "a"}), roots.New(config.Root{Path: "b"})}
		runs := openRoots(s, newPlanner(t.Context(), s, true, false), chosen, true)
		first := func(_ context.Context, r *rootRun) error {
			r.warn("it quotes " + learnt) // before it is known
			if r.root.Name == "a" {
				panic("boom")
			}
			return nil
		}
		second := func(_ context.Context, r *rootRun) error {
			r.secrets.Add(learnt)
			return nil
		}
		run.Roots = sideBySide(ctx, s, runs, phases{initialise: first, plan: second, conclude: func(*rootRun) {}})
		return nil
	}
	got := try(t, Command{run: run}, "main", Options{})
	if failure := got.run.Roots[0].Failure; failure == nil || !strings.Contains(got.log, "panic: boom") {
		t.Errorf("a has the failure %v, and the log is:\n%s", failure, got.log)
	}
	if a := got.run.Roots[0]; a.Warnings[0] != "it quotes (sensitive)" {
		t.Errorf("a, which never learnt the secret, warns %q", a.Warnings)
	}
	if b := got.run.Roots[1]; b.Failure != nil || b.Warnings[0] != "it quotes (sensitive)" {
		t.Errorf("b is %+v", b)
	}
}
