package change

import (
	"context"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/address"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/memo"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/runlog"
)

// Verdict says whether a run may apply, and keep drift issues and alerts.
type Verdict struct {
	Trusted bool
	Why     string
}

// Trusted decides whether the run is on a trusted branch: one that matches a
// pattern of trusted-branches or, without any, the default branch.
func Trusted(w *actions.Workflow, patterns []string, defaultBranch string) Verdict {
	switch {
	case !w.Active:
		return Verdict{Trusted: true, Why: "outside a workflow there is no branch to judge"}
	case len(patterns) > 0:
	case w.Event == "schedule":
		return Verdict{Trusted: true, Why: "a schedule runs only on the default branch"}
	case defaultBranch == "":
		return Verdict{Why: "the default branch is not known, and `trusted-branches` names none"}
	default:
		patterns = []string{defaultBranch}
	}
	among := "among `trusted-branches` (" + prose.Codes(patterns, 10) + ")"
	if slices.ContainsFunc(patterns, func(pattern string) bool { return covers(pattern, w) }) {
		return Verdict{Trusted: true, Why: prose.Code(w.Ref) + " is " + among}
	}
	return Verdict{Why: prose.Code(w.Ref) + " is not " + among}
}

// covers lets only a pattern that spells out refs/ match a tag or a pull request.
func covers(pattern string, w *actions.Workflow) bool {
	if w.Branch() != "" && address.Glob(pattern, w.Branch()) {
		return true
	}
	return strings.HasPrefix(pattern, "refs/") && address.Glob(pattern, w.Ref)
}

// Trust fetches what Trusted needs.
type Trust struct {
	workflow *actions.Workflow
	patterns []string
	github   *github.Client
	log      *runlog.Log
	verdict  memo.Value[Verdict]
}

// NewTrust returns the Trust of a run. The client may be nil.
func NewTrust(w *actions.Workflow, patterns []string, client *github.Client, log *runlog.Log) *Trust {
	return &Trust{workflow: w, patterns: patterns, github: client, log: log}
}

// Check returns the verdict on the run's branch.
func (t *Trust) Check(ctx context.Context) (Verdict, error) {
	return t.verdict.Get(func() (Verdict, error) {
		verdict, err := t.decide(ctx)
		if err == nil {
			t.log.Debugf("trusted: %t, because %s", verdict.Trusted, verdict.Why)
		}
		return verdict, err
	})
}

func (t *Trust) decide(ctx context.Context) (Verdict, error) {
	verdict := Trusted(t.workflow, t.patterns, t.workflow.DefaultBranch)
	lacksDefaultBranch := len(t.patterns) == 0 && t.workflow.DefaultBranch == ""
	if verdict.Trusted || !lacksDefaultBranch || t.github == nil {
		return verdict, nil
	}
	branch, err := t.github.DefaultBranch(ctx)
	if err != nil {
		return Verdict{}, Explain("find the default branch", err, "Set `trusted-branches`")
	}
	return Trusted(t.workflow, nil, branch), nil
}
