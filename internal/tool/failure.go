package tool

import (
	"context"
	"errors"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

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
	if r.Said("Error acquiring the state lock") {
		return result.Failf(result.ReasonStateLocked, "The state lock could not be taken within %s. Wait for the run that holds it, "+
			"or raise `lock-timeout`. If that run is dead, use `%s force-unlock` with the ID below. "+
			"Credentials that may not lock can plan with `lock: false`.", r.settings.LockTimeout, r.Binary.Name)
	}
	return &result.Failure{Reason: reason, Message: strings.TrimSpace("`" + string(r.Binary.Name) + " " + command + "` failed. " + remedies[reason])}
}

// Said reports whether an error's summary starts with the text.
func (r *Runner) Said(summary string) bool {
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
