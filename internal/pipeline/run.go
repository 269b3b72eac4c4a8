package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/bundle"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/container"
	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/guard"
	"github.com/tfwarden/tfwarden/internal/policy"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/secret"
)

// session is one run in progress.
type session struct {
	Options
	Host

	run     *result.Run
	secrets *secret.Set    // those that every root shares
	github  *github.Client // nil without a token
	temp    string         // private, and removed at the end
	summary actions.Summary
	guest   *container.Guest // nil unless we are root in another user's workspace

	config     *config.Config
	configName string
	policy     *policy.Engine // nil without policies
	tree       *roots.Tree
	known      []roots.Root // the configured or discovered roots
	cache      providerCache
	tools      toolchain
	bundle     []bundle.Root

	// What is fetched at most once, and only when it is needed.
	pullRequest func() (*github.PullRequest, error)
	landed      func() ([]github.PullRequest, error)
	base        func() (base, error)
	changes     func() (roots.Change, error) // since the base
	newer       func() (roots.Change, error) // on the branch, since this commit
	rules       func() (guard.Rules, error)
	awsAccount  func() (string, error)
	comments    memo[int, []review.Comment]
	reviews     memo[int, []github.Review]
	writers     memo[string, bool]

	mu      sync.Mutex
	learned []string          // the secrets of the roots, to mask in later steps
	extra   map[string]string // the outputs that the result does not determine
	written map[string]string // the outputs so far
}

// Run carries out the command and publishes the result. Every failure is in
// that result.
func Run(ctx context.Context, o Options, h Host) *result.Run {
	s := &session{Options: o, Host: h, secrets: &secret.Set{}, summary: h.Workflow.Summary()}
	s.extra, s.written = map[string]string{}, map[string]string{}
	s.secrets.Add(o.Secrets...)
	s.secrets.AddEnvironment(h.Environ)
	s.run = &result.Run{
		Command: o.Command, Label: o.Label, Commit: cmp.Or(h.Workflow.HeadSHA, h.Workflow.SHA),
		URL: h.Workflow.RunURL(), Trigger: trigger(h.Workflow), Time: h.Now().UTC(),
	}
	s.pullRequest, s.landed = once(ctx, s.fetchPullRequest), once(ctx, s.findLanded)
	s.base, s.changes, s.rules = once(ctx, s.findBase), once(ctx, s.findChanges), once(ctx, s.findRules)
	s.newer, s.tree = once(ctx, s.findNewer), roots.NewTree(hostFS{s})
	s.awsAccount = once(ctx, s.findAWSAccount)

	defer s.enterWorkspace()()
	finish := s.reportCancellation(ctx)
	if err := guarded(func() error { return s.command(ctx) }); err != nil {
		s.run.Failure = failure(ctx, err, result.ReasonInput, s.secrets)
	}
	finish()
	s.publish(ctx)
	return s.run
}

func (s *session) command(ctx context.Context) error {
	if err := s.connect(); err != nil || s.Invalid != nil {
		return cmp.Or(s.Invalid, err)
	}
	if err := s.loadConfig(); err != nil {
		return err
	}
	temp, err := os.MkdirTemp(s.variable("TMPDIR"), "tfwarden-")
	if err != nil {
		return fmt.Errorf("make a temporary folder: %w", err)
	}
	s.temp = temp
	defer os.RemoveAll(temp)
	if err := s.trustWorkspace(); err != nil {
		return err
	}
	if err := s.preRun(ctx); err != nil {
		return err
	}

	return map[result.Command]func(context.Context) error{
		result.CommandPlan: s.plan, result.CommandDrift: s.drift, result.CommandApply: s.apply,
		result.CommandRoots: s.listRoots, result.CommandReport: s.mergeReports,
	}[s.Command](ctx)
}

func (s *session) connect() (err error) {
	if w := s.Workflow; s.GitHubToken != "" && w.Repository != "" {
		s.github, err = github.New(github.Config{
			Token: s.GitHubToken, APIURL: w.APIURL, GraphQLURL: w.GraphQLURL, Repository: w.Repository, HTTP: s.HTTP,
		})
	}
	return err
}

// guarded turns a panic into an error, so that the run still fails with its
// outputs written and its other roots reported.
func guarded(work func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = result.Failf(result.ReasonPlan, "tfwarden has a fault: %v. Please report it.", p)
		}
	}()
	return work()
}

// failure words an error for the result.
func failure(ctx context.Context, err error, fallback result.Reason, secrets *secret.Set) *result.Failure {
	reason, message := result.ReasonOf(err, fallback), secrets.Scrub(err.Error())
	if ctx.Err() != nil && reason != result.ReasonCancelled {
		return &result.Failure{Reason: result.ReasonCancelled, Message: "The run was cancelled."}
	}
	return &result.Failure{Reason: reason, Message: sentence(message)}
}

func sentence(text string) string {
	if text == "" {
		return text
	}
	if !strings.HasSuffix(text, ".") {
		text += "."
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// warn adds a warning about the run as a whole.
func (s *session) warn(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.run.Warnings = append(s.run.Warnings, sentence(s.secrets.Scrub(fmt.Sprintf(format, args...))))
}

func trigger(w *actions.Workflow) string {
	switch {
	case w.Event == "":
		return ""
	case w.Schedule != "":
		return "schedule " + prose.Code(w.Schedule)
	case w.Event == "schedule" || w.Actor == "":
		return prose.Code(w.Event)
	}
	return prose.Code(w.Event) + " from " + prose.Code(w.Actor)
}
