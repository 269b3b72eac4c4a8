// Package prerun runs the user's pre-run script, and reads what it exports.
package prerun

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/env"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/terraform"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// Script is a bash script and where it runs.
type Script struct {
	Text    string
	Dir     workdir.Dir
	Environ []string
	Temp    string // a private folder
}

// Outcome is what a script leaves, even one that failed.
type Outcome struct {
	Environ  []string // the script's own, with its exports
	Exported []string // NAME=value; some may be secret
	Masks    []string // what it declared secret
	// Output is not scrubbed. It comes whole, after the end, because a script may
	// print a secret before it declares it.
	Output string
}

// files are the script, and its stand-ins for GITHUB_ENV and GITHUB_PATH. The
// runner's own would carry the script's secrets into every later step.
type files struct{ script, env, path string }

// Run runs the script.
func Run(ctx context.Context, script Script) (Outcome, error) {
	f := files{
		script: filepath.Join(script.Temp, "pre-run"),
		env:    filepath.Join(script.Temp, "env"),
		path:   filepath.Join(script.Temp, "path"),
	}
	defer f.remove()
	if err := f.create(script.Text); err != nil {
		return Outcome{Environ: script.Environ}, result.Failf(result.ReasonInit, "prepare `pre-run`: %v", err)
	}
	environ := slices.Concat(script.Environ, []string{"GITHUB_ENV=" + f.env, "GITHUB_PATH=" + f.path})
	output, runErr := runBash(ctx, f.script, script.Dir.Path, environ)

	variables, envErr := os.ReadFile(f.env)
	folders, pathErr := os.ReadFile(f.path)
	exported, parseErr := parseExports(string(variables))
	output, masks := takeMasks(output)
	outcome := Outcome{
		Environ:  withFolders(env.With(script.Environ, exported...), string(folders), script.Dir),
		Exported: exported,
		Masks:    masks,
		Output:   strings.ReplaceAll(output, f.script, "pre-run"),
	}
	return outcome, explain(runErr, errors.Join(envErr, pathErr, parseErr), output)
}

func (f files) create(text string) error {
	contents := map[string]string{f.script: strings.ReplaceAll(text, "\r\n", "\n") + "\n", f.env: "", f.path: ""}
	for file, content := range contents {
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (f files) remove() {
	for _, file := range []string{f.script, f.env, f.path} {
		_ = os.Remove(file) // the whole folder goes at the end of the run
	}
}

// withFolders puts each line of a GITHUB_PATH file in front of PATH.
func withFolders(environ []string, lines string, dir workdir.Dir) []string {
	for line := range strings.Lines(lines) {
		folder := strings.TrimSpace(line)
		if folder == "" {
			continue
		}
		path := dir.Abs(folder) + ":" + env.Get(environ, "PATH")
		environ = env.With(environ, "PATH="+strings.TrimSuffix(path, ":"))
	}
	return environ
}

// explain words a failure. It quotes nothing of the output.
func explain(runErr, exportErr error, output string) error {
	_, exited := errors.AsType[*exec.ExitError](runErr)
	switch {
	case exited:
		advice := strings.TrimSpace("Its output is in the step's log. " + terraform.MissingProgram(output))
		return result.Failf(result.ReasonInit, "`pre-run` ended with %v. %s", runErr, advice)
	case runErr != nil:
		return result.Failf(result.ReasonInit, "start `pre-run`: %v. It needs `bash` on `PATH`", runErr)
	case exportErr != nil:
		return result.Failf(result.ReasonInit, "read what `pre-run` exported: %v", exportErr)
	}
	return nil
}
