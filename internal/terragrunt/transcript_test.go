package terragrunt

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func logLine(level, message string) string {
	return fmt.Sprintf("{\"time\":\"t\", \"level\":%q, \"msg\":%q}\n", level, message)
}

func TestOnlyHooksAreHeard(t *testing.T) {
	said := readReport("a secret from run_cmd\n"+logLine("info", "Downloading")+logLine("info", "Executing hook: lint")+
		"{\"not\": \"a log line\"}\nno line break"+logLine("info", "Executing hook: more"), "/repo/app")
	if want := "Hook lint\n{\"not\": \"a log line\"}\nno line break\nHook more\n"; said.hooks != want {
		t.Errorf("got %q, want %q", said.hooks, want)
	}
}

func TestTheHooksOfDependenciesAreNotHeard(t *testing.T) {
	hookOf := func(dir string) string {
		return fmt.Sprintf("{\"time\":\"t\", \"level\":\"info\", \"working-dir\":%q, \"msg\":\"Executing hook: login\"}\n", dir)
	}
	said := readReport(hookOf("/repo/vpc")+"its secret\na secret from run_cmd\n"+hookOf("/repo/app")+"hello\n"+hookOf("/repo/dns")+"secret\n", "/repo/app")
	if want := "Hook login\nhello\n"; said.hooks != want {
		t.Errorf("got %q, want %q", said.hooks, want)
	}
}

func TestAFailedCommandIsNotQuoted(t *testing.T) {
	const (
		runCmd = "Call to function \"run_cmd\" failed: running command: Failed to execute \"vault read a-password\" in .\nError: a-password\nexit status 3."
		tool   = "Failed to execute \"/tmp/" + shimName + " output -json\" in .\nno credentials\n"
	)
	for want, messages := range map[string][]string{
		"vault failed":   slices.Concat([]string{"Error: Error in function call"}, strings.Split(runCmd, "\n"), []string{"error occurred: " + runCmd}),
		"not installed":  {"Failed to execute \"vault a-password\" in .\nexec: \"vault\": executable file not found in $PATH"},
		"withheld":       {"error occurred: " + runCmd},
		"no credentials": {"2 errors occurred:\n* " + tool + "* " + runCmd},
	} {
		got := fmt.Sprint(report{errors: messages}.diagnostics(errors.New("exit status 1"), true))
		if !strings.Contains(got, want) || strings.Contains(got, "a-password") {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}

func TestALongTranscriptIsCutBetweenLines(t *testing.T) {
	var printed transcript
	fmt.Fprint(&printed, logLine("info", "Executing hook: loud"))
	for range 300_000 {
		fmt.Fprint(&printed, "a-whole-")
		fmt.Fprint(&printed, "secret\n")
	}
	fmt.Fprint(&printed, logLine("error", "the end"))
	said := printed.read("/repo/app")
	if rest := strings.ReplaceAll(said.hooks, "a-whole-secret\n", ""); rest != "Hook loud\n…\n" || len(said.errors) != 1 {
		t.Errorf("got %.200q and %v", rest, said.errors)
	}
}

func TestDiagnostics(t *testing.T) {
	for want, messages := range map[string][]string{
		"Terragrunt ended with exit status 3||:0": nil,
		"Bad value|It is bad.|/repo/root.hcl:2": {
			"Error: Bad value", "  on /repo/root.hcl line 2:", `   2: a = "secret"`, `with local.a as "secret".`, "It is bad.", "error occurred: all again",
		},
		"The hook lint failed|The log has what it printed.|:0": {"Hook \"lint\" (command: lint secret) exited with non-zero exit code 1:\nError: secret", "again"},
		"Terragrunt failed|No code in (cache)/app|:0":          {"error occurred:\n\n* No code in ./.terragrunt-cache/a-1/b_2/app"},
	} {
		var got []string
		for _, d := range (report{errors: messages, hooks: "Hook lint\n"}).diagnostics(errors.New("exit status 3"), true) {
			got = append(got, fmt.Sprintf("%s|%s|%s:%d", d.Summary, d.Detail, d.File, d.Line))
		}
		if strings.Join(got, "\n") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
