package command

import (
	"cmp"
	"net/url"

	"github.com/tfwarden/tfwarden/internal/alert"
	"github.com/tfwarden/tfwarden/internal/env"
	"github.com/tfwarden/tfwarden/internal/publish"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
)

// newPublisher wires what the command's row says that it publishes. The run may be another command's, as report's is.
func newPublisher(s *setup, command Command, run *result.Run) publish.Publisher {
	runID := newIdentity(s, run.Command).ID()
	repository := newWritable(s)
	publisher := publish.Publisher{
		Step:       s.step,
		ReportFile: publish.ReportFile{Command: s.options.Command, RunID: runID, Dir: s.dir},
		Poster:     newPoster(s, command.posts, run, repository, runID),
		Log:        s.log,
		Notices:    s.notices,
	}
	if command.keepsDrift {
		o := s.options
		publisher.Drift = &publish.Drift{
			Issues:     publish.Issues{Repository: repository, Label: o.Label, Targets: o.Targets, PageAfter: o.PageAfter},
			KeepIssues: o.Issue,
			Channels:   newChannels(s),
			RunID:      runID,
			Trust:      s.trust,
			Now:        s.host.Now,
			Notices:    s.notices,
		}
	}
	return publisher
}

func newWritable(s *setup) publish.Repository {
	return publish.Repository{
		Client:        s.github,
		Workflow:      s.host.Workflow,
		WriteUnderAct: env.Get(s.environ, "TFWARDEN_PUBLISH") == "true",
	}
}

func newIdentity(s *setup, reported result.Command) publish.Identity {
	o := s.options
	identity := publish.Identity{
		Command:         reported,
		Label:           o.Label,
		Name:            o.Name,
		Workspace:       workspace(s),
		PlanJSON:        o.PlanJSON,
		Tool:            o.Tool,
		Destroy:         o.Destroy,
		Roots:           o.Roots,
		VarFiles:        o.VarFiles,
		BackendConfig:   o.BackendConfig,
		Targets:         o.Targets,
		WholeRepository: newRequest(s).IsWholeRepository() || o.Command == result.CommandReport,
	}
	for _, dir := range o.WorkingDirectory {
		identity.Directories = append(identity.Directories, s.dir.FromTop(dir))
	}
	return identity
}

func newPoster(s *setup, posts posting, run *result.Run, repository publish.Repository, runID string) publish.Poster {
	// After a failure no job that applies will follow, and a run for a comment is not among the checks.
	isLeftToApply := posts == postsNothing && s.request != nil && run.Failure == nil
	switch {
	case s.said == review.Mention, isLeftToApply: // an answer to a post of ours could start the next run
		return nil
	case s.reply != nil:
		return publish.ReplyAndMark{Reply: s.reply, Merges: s.change.Merges}
	}
	switch posts {
	case postsComment, postsCommentAndLabel:
		return publish.Comment{
			Mode:        s.options.Comment,
			Labels:      s.options.Labels && posts == postsCommentAndLabel,
			RunID:       runID,
			Repository:  repository,
			PullRequest: s.change.PullRequest,
			Outputs:     s.step.Outputs,
			Log:         s.log,
			Notices:     s.notices,
		}
	case postsOnMerged:
		return publish.ApplyComments{
			Mode:       s.options.Comment,
			RunID:      runID,
			Repository: repository,
			Merges:     s.change.Merges,
			Outputs:    s.step.Outputs,
		}
	default:
		return nil
	}
}

// newChannels returns the alert channels that the inputs ask for.
func newChannels(s *setup) []publish.Channel {
	o := s.options
	policy := s.host.HTTP
	policy.Trace = func(method string, address *url.URL, outcome string) {
		s.log.Debugf("alert: %s to %s: %s", method, address.Host, outcome) // a webhook's path is its secret
	}
	var channels []publish.Channel
	if o.SlackWebhook != "" {
		channels = append(channels, publish.Slack{Webhook: alert.Slack{Webhook: o.SlackWebhook, HTTP: policy}})
	}
	if o.PagerDutyKey != "" {
		source := cmp.Or(s.host.Workflow.Repository, "tfwarden")
		integration := alert.PagerDuty{URL: o.PagerDutyURL, RoutingKey: o.PagerDutyKey, Source: source, HTTP: policy}
		channels = append(channels, publish.PagerDuty{Integration: integration})
	}
	return channels
}
