package terraform

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// tail keeps the end of what the tool writes to standard error.
type tail struct{ data []byte }

func (t *tail) Write(p []byte) (int, error) {
	const keep = 1 << 20
	if t.data = append(t.data, p...); len(t.data) > 2*keep {
		t.data = slices.Clone(t.data[len(t.data)-keep:])
	}
	return len(p), nil
}

var remedies = map[result.Reason]string{
	result.ReasonInit:  "Fix the errors below; if they concern the backend, check `backend-config`, `workspace` and the job's credentials.",
	result.ReasonPlan:  "Fix the errors below and run again.",
	result.ReasonApply: "Some changes may have been made; see below.",
}

// failure explains a command that failed. It never uses the text of
// terraform-exec's error, which has all of standard error with its source lines.
func (r *Runner) failure(ctx context.Context, reason result.Reason, command string, err error) error {
	stderr := string(r.stderr.data)
	r.stderr.data = nil
	if ctx.Err() != nil {
		return result.Failf(result.ReasonCancelled, "The run was cancelled during `%s`. The tool was interrupted and has stopped.", command)
	}
	r.Diagnostics = append(r.Diagnostics, parseErrors(stderr)...)
	if !slices.ContainsFunc(r.Diagnostics, isError) {
		summary, _, _ := strings.Cut(err.Error(), "\n")
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			summary = "The tool ended with " + exit.String()
		}
		r.Diagnostics = append(r.Diagnostics, result.Diagnostic{Error: true, Summary: summary, Detail: withoutSource(stderr)})
	}
	if r.HasError("Error acquiring the state lock") {
		return result.Failf(result.ReasonStateLocked, "The state lock could not be taken within %s. Wait for the run that holds it, "+
			"or raise `lock-timeout`. If that run is dead, use `%s force-unlock` with the ID below. "+
			"Credentials that may not lock can plan with `lock: false`.", r.settings.LockTimeout, r.Binary.Name)
	}
	return &result.Failure{Reason: reason, Message: strings.TrimSpace("`" + string(r.Binary.Name) + " " + command + "` failed. " + remedy(reason, r.Diagnostics))}
}

// moduleRemedies go with what git and ssh say when they cannot fetch a module.
var moduleRemedies = []struct{ sign, remedy string }{
	{"Host key verification failed", "A module's SSH server is unknown, or its key has changed. Put the server's verified key in `ssh-known-hosts`."},
	{"Permission denied (publickey", "A module's SSH server accepted no key. Give `ssh-key` one that may read the repository."},
	{"could not read Username for", "A module's repository is private or missing. For one on this GitHub, give `git-token` a token that may read it."},
	{"Authentication failed for", "A module's server refused the credentials. For one on this GitHub, give `git-token` a token that may read it."},
}

// remedy is the most specific advice that the errors allow.
func remedy(reason result.Reason, diagnostics []result.Diagnostic) string {
	var words []string // the tool wraps its lines anywhere
	for _, d := range diagnostics {
		if d.Error {
			words = append(words, strings.Fields(d.Summary+" "+d.Detail)...)
		}
	}
	said := strings.Join(words, " ")
	for _, known := range moduleRemedies {
		if reason == result.ReasonInit && strings.Contains(said, known.sign) {
			return known.remedy
		}
	}
	return strings.TrimSpace(remedies[reason] + " " + MissingProgram(said))
}

const hostProgram = `(aws|aws-iam-authenticator|az|gcloud|gke-gcloud-auth-plugin|helm|kubectl|kubelogin)`

// notFound is how Go, Kubernetes' client, the shells and Azure's SDK say that a program is missing.
var notFound = regexp.MustCompile(`"` + hostProgram + `\\?": executable file not found` +
	`|executable ` + hostProgram + ` not found` +
	`|(?:^|\s|bin/)` + hostProgram + `: (?:command not found|not found|no such file or directory)` +
	`|Azure CLI not found`)

// MissingProgram returns the remedy if the text shows that a cloud's or a
// cluster's command is missing, and else "".
func MissingProgram(text string) string {
	m := notFound.FindStringSubmatch(text)
	if m == nil {
		return ""
	}
	return prose.Code(cmp.Or(m[1], m[2], m[3], "az")) + " is not installed where tfwarden runs, and the action's container cannot see the runner's programs or logins. " +
		"Pass credentials in environment variables, install it in `pre-run`, " +
		"or use `tfwarden/tfwarden/.github/actions/setup` to run tfwarden on the runner itself."
}

// HasError reports whether an error's summary starts with the text.
func (r *Runner) HasError(summary string) bool {
	return slices.ContainsFunc(r.Diagnostics, func(d result.Diagnostic) bool { return d.Error && strings.HasPrefix(d.Summary, summary) })
}

var (
	diagnosticStart = regexp.MustCompile(`(?m)^(Error|Warning): `)
	place           = regexp.MustCompile(`(?m)^  on (.+?) line (\d+)`)
	// sourceLine matches the excerpt of the configuration under an error, and the values beside it.
	sourceLine = regexp.MustCompile(`(?m)^( +on .+ line \d+.*| *\d+:( .*)?| +[├│].*| +\(source code not available\))(\n|$)`)
	decoration = regexp.MustCompile(`\x1b\[[0-9;]*m|(?m)^(\x1b\[[0-9;]*m)*[╷│╵](\x1b\[[0-9;]*m)* ?`)
)

// parseErrors reads the errors from the tool's text form, which is all that init has.
func parseErrors(text string) []result.Diagnostic {
	text = decoration.ReplaceAllString(text, "")
	var found []result.Diagnostic
	starts := diagnosticStart.FindAllStringIndex(text, -1)
	for i, start := range starts {
		end := len(text)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		summary, body, _ := strings.Cut(text[start[1]:end], "\n")
		if text[start[0]] != 'E' || strings.Contains(summary, "encountered problems during initiali") {
			continue
		}
		d := result.Diagnostic{Error: true, Summary: summary, Detail: withoutSource(body)}
		if m := place.FindStringSubmatch(body); m != nil && !strings.HasPrefix(m[1], "<") {
			d.File = m[1]
			d.Line, _ = strconv.Atoi(m[2]) // digits
		}
		found = append(found, d)
	}
	return found
}

func withoutSource(text string) string {
	return strings.TrimSpace(sourceLine.ReplaceAllString(text, ""))
}
