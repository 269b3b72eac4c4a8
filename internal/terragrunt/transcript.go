package terragrunt

import (
	"bytes"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/terraform"
	"github.com/tfwarden/tfwarden/internal/workdir"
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

func (t *transcript) read(unitDir string) report {
	if !t.isCut {
		return readReport(string(t.start)+string(t.end), unitDir)
	}
	// Half a line may hold half a secret, which nothing would recognise.
	start := t.start[:bytes.LastIndexByte(t.start, '\n')+1]
	_, end, _ := bytes.Cut(t.end, []byte("\n"))
	return readReport(string(start)+"…\n"+string(end), unitDir)
}

// report is what one start of Terragrunt said. Nothing in it is scrubbed.
type report struct {
	// hooks has what the unit's own printed, each under its name. What comes before the first is left out. That is
	// from run_cmd, whose value is often a secret that no plan holds, and from the hooks of dependencies, whose secrets are not known.
	hooks    string
	errors   []string
	sawMocks bool
}

// logStart may come in the middle of a line, after a hook that ended none.
const logStart = `{"time":"`

// logEntry is a line of Terragrunt's own.
type logEntry struct {
	Level string `json:"level"`
	Msg   string `json:"msg"`
	Dir   string `json:"working-dir"` // of the unit that it is about; may be "" for the one that is run
}

func readReport(text, unitDir string) report {
	var (
		r         report
		hooks     strings.Builder
		isOwnHook bool
	)
	for line := range strings.Lines(text) {
		var entry logEntry
		printed := line
		if at := strings.LastIndex(line, logStart); at >= 0 && json.Unmarshal([]byte(line[at:]), &entry) == nil && entry.Level != "" {
			printed = line[:at]
		}
		if printed != "" && isOwnHook {
			hooks.WriteString(strings.TrimSuffix(printed, "\n") + "\n")
		}
		name, startsHook := strings.CutPrefix(entry.Msg, "Executing hook: ")
		switch {
		case startsHook:
			isOwnHook = entry.Dir == "" || workdir.Real(entry.Dir) == workdir.Real(unitDir)
			if isOwnHook {
				hooks.WriteString("Hook " + name + "\n")
			}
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
		name := failedHook.FindStringSubmatch(r.errors[at])[1]
		detail := "The log has what it printed."
		if !logsHooks || !strings.Contains(r.hooks, "Hook "+name+"\n") {
			detail = "What it printed is withheld, because the unit's secrets were not known yet. Run Terragrunt yourself to see it."
		}
		return []result.Diagnostic{{Error: true, Summary: "The hook " + name + " failed", Detail: detail}}
	}
	// The last message sums up the others.
	last := len(r.errors) - 1
	lines := slices.DeleteFunc(slices.Clone(r.errors[:last]), valueLine.MatchString)
	if found := terraform.ParseErrors(withoutCommand(strings.Join(lines, "\n"))); len(found) > 0 {
		return found
	}
	text := strings.TrimSpace(strings.TrimPrefix(withoutCommand(r.errors[last]), "error occurred:"))
	text = inCache.ReplaceAllString(strings.TrimPrefix(text, "* "), "(cache)")
	if r.lacksOutputs() { // the rest is advice, which remedy gives
		text, _, _ = strings.Cut(text, " Either the target")
	}
	return []result.Diagnostic{{Error: true, Summary: "Terragrunt failed", Detail: terraform.WithoutSource(text)}}
}

// failedCommand matches from a command to the end of the message, which has its arguments and what it printed.
var failedCommand = regexp.MustCompile(`(?s)Failed to execute "([^\s"]*).*`)

// withoutCommand keeps only the program of a run_cmd or of a dependency's hook. The tool's own errors stay whole.
func withoutCommand(message string) string {
	found := failedCommand.FindStringSubmatchIndex(message)
	if found == nil {
		return message
	}
	program := path.Base(message[found[2]:found[3]])
	if program == shimName {
		return message[:found[3]] + withoutCommand(message[found[3]:])
	}
	if strings.Contains(message, program+`": executable file not found`) {
		return message[:found[0]] + program + " is not installed where tfwarden runs. Install it in `pre-run`."
	}
	return message[:found[0]] + program + " failed. Its arguments and output may hold secrets, and are withheld. Run Terragrunt yourself to see them."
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
