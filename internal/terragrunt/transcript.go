package terragrunt

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// transcript keeps what Terragrunt and its children write to both streams, in order.
type transcript struct {
	start, end []byte
	isCut      bool
}

// Write keeps the start, with the hooks' names, and the end, with the errors.
func (t *transcript) Write(p []byte) (int, error) {
	const keep = 1 << 20
	if len(t.start) < keep {
		t.start = append(t.start, p...)
		return len(p), nil
	}
	t.end = append(t.end, p...)
	if len(t.end) > 2*keep {
		t.end = slices.Clone(t.end[len(t.end)-keep:])
		t.isCut = true
	}
	return len(p), nil
}

func (t *transcript) read() report {
	if !t.isCut {
		return readReport(string(t.start) + string(t.end))
	}
	// Half a line may hold half a secret, which nothing would recognise.
	start := t.start[:bytes.LastIndexByte(t.start, '\n')+1]
	_, end, _ := bytes.Cut(t.end, []byte("\n"))
	return readReport(string(start) + "…\n" + string(end))
}

// report is what one start of Terragrunt said. Nothing in it is scrubbed.
type report struct {
	// hooks has what they printed, each under its name. What comes before the first is left out:
	// that is the output of run_cmd, which is a value, and often a secret that no plan holds.
	hooks    string
	errors   []string
	sawMocks bool
}

// logStart may come in the middle of a line, after a hook that ended none.
const logStart = `{"time":"`

func readReport(text string) report {
	var (
		r     report
		hooks strings.Builder
	)
	for line := range strings.Lines(text) {
		var entry struct{ Level, Msg string }
		printed := line
		if at := strings.LastIndex(line, logStart); at >= 0 && json.Unmarshal([]byte(line[at:]), &entry) == nil && entry.Level != "" {
			printed = line[:at]
		}
		if printed != "" && hooks.Len() > 0 {
			hooks.WriteString(strings.TrimSuffix(printed, "\n") + "\n")
		}
		name, startsHook := strings.CutPrefix(entry.Msg, "Executing hook: ")
		switch {
		case startsHook:
			hooks.WriteString("Hook " + name + "\n")
		case entry.Level == "error":
			r.errors = append(r.errors, entry.Msg)
		case strings.Contains(entry.Msg, "mock outputs"):
			r.sawMocks = true
		}
	}
	r.hooks = hooks.String()
	return r
}

// valueLine matches the values that HCL prints beside an error.
var valueLine = regexp.MustCompile(`^\s*(with )?[\w.\[\]"-]+ (as|set to) `)

var (
	failedHook = regexp.MustCompile(`^Hook "(.+?)" (\(command: |failed to execute)`)
	inCache    = regexp.MustCompile(`\S*\.terragrunt-cache(/[\w-]+){0,2}`)
)

// diagnostics has at least one error. That of a hook has neither its command nor its output, which may hold any input.
func (r report) diagnostics(exitErr error, logsHooks bool) []result.Diagnostic {
	if len(r.errors) == 0 {
		return []result.Diagnostic{{Error: true, Summary: "Terragrunt ended with " + exitErr.Error()}}
	}
	if at := slices.IndexFunc(r.errors, failedHook.MatchString); at >= 0 {
		detail := "The log has what it printed."
		if !logsHooks {
			detail = "What it printed is withheld, because the unit's secrets were not known yet. Run Terragrunt yourself to see it."
		}
		return []result.Diagnostic{{Error: true, Summary: "The hook " + failedHook.FindStringSubmatch(r.errors[at])[1] + " failed", Detail: detail}}
	}
	// The last message sums up the others.
	last := len(r.errors) - 1
	lines := slices.DeleteFunc(slices.Clone(r.errors[:last]), valueLine.MatchString)
	if found := terraform.ParseErrors(strings.Join(lines, "\n")); len(found) > 0 {
		return withoutRepeats(found)
	}
	text := strings.TrimSpace(strings.TrimPrefix(r.errors[last], "error occurred:"))
	text = inCache.ReplaceAllString(strings.TrimPrefix(text, "* "), "(cache)")
	if r.lacksOutputs() { // the rest is advice, which remedy gives
		text, _, _ = strings.Cut(text, " Either the target")
	}
	return []result.Diagnostic{{Error: true, Summary: "Terragrunt failed", Detail: terraform.WithoutSource(text)}}
}

func withoutRepeats(diagnostics []result.Diagnostic) []result.Diagnostic {
	var distinct []result.Diagnostic
	for _, d := range diagnostics {
		if !slices.Contains(distinct, d) {
			distinct = append(distinct, d)
		}
	}
	return distinct
}

func (r report) lacksOutputs() bool {
	return slices.ContainsFunc(r.errors, func(message string) bool {
		return strings.Contains(message, `no variable named "dependency"`) || strings.Contains(message, "detected no outputs")
	})
}

func (r report) remedy() string {
	if r.lacksOutputs() {
		return "A dependency's outputs could not be read, or it has none yet. Apply that unit first, or give it `mock_outputs` for `plan`."
	}
	return strings.TrimSpace("Fix the errors below and run again. " + terraform.MissingProgram(strings.Join(r.errors, " ")))
}
