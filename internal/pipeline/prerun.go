package pipeline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// preRun runs the user's script, if this run is going to start the tool. It
// comes before the roots are read, so that they get its files and its secrets.
func (s *session) preRun(ctx context.Context) error {
	if s.PreRun == "" || s.PlanJSON != "" || s.Command == result.CommandRoots || s.Command == result.CommandReport {
		return nil
	}
	if s.Command == result.CommandApply {
		if why, err := s.distrust(ctx); err != nil || why != "" {
			return err // apply gives the refusal
		}
	}
	// The runner's own files would carry the script's secrets into every later step.
	script, envFile, pathFile := filepath.Join(s.temp, "pre-run"), filepath.Join(s.temp, "env"), filepath.Join(s.temp, "path")
	for file, text := range map[string]string{script: strings.ReplaceAll(s.PreRun, "\r\n", "\n") + "\n", envFile: "", pathFile: ""} {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			return result.Failf(result.ReasonInit, "prepare `pre-run`: %v", err)
		}
		defer os.Remove(file)
	}
	s.Log.Print("Running `pre-run`")
	output, runErr := runScript(ctx, script, s.Dir, slices.Concat(s.Environ, []string{"GITHUB_ENV=" + envFile, "GITHUB_PATH=" + pathFile}))

	// The output waits until now because the script may print a secret before it declares it.
	exportErr := s.takeExports(envFile, pathFile)
	output, masks := takeMasks(output)
	s.secrets.Add(masks...)
	s.learned = append(s.learned, masks...)
	output = strings.ReplaceAll(s.secrets.Scrub(output), script, "pre-run")
	for line := range strings.Lines(output) {
		s.Log.Print(report.Plain(strings.TrimRight(line, "\r\n")) + "\n")
	}

	switch _, exited := errors.AsType[*exec.ExitError](runErr); {
	case exited:
		return result.Failf(result.ReasonInit, "%s", strings.TrimSpace(fmt.Sprintf(
			"`pre-run` ended with %v. Its output is in the step's log. %s", runErr, terraform.MissingProgram(output))))
	case runErr != nil:
		return result.Failf(result.ReasonInit, "start `pre-run`: %v. It needs `bash` on `PATH`", runErr)
	case exportErr != nil:
		return result.Failf(result.ReasonInit, "read what `pre-run` exported: %v", exportErr)
	}
	return nil
}

// takeExports adds what the script wrote in the two files to the environment.
func (s *session) takeExports(envFile, pathFile string) error {
	variables, envErr := os.ReadFile(envFile)
	folders, pathErr := os.ReadFile(pathFile)
	exported, parseErr := parseExports(string(variables))
	s.secrets.AddEnvironment(exported)

	followsVariable := s.Workspace == s.variable("TF_WORKSPACE")
	s.Environ = withVariables(s.Environ, exported...)
	for line := range strings.Lines(string(folders)) {
		if folder := strings.TrimSpace(line); folder != "" {
			s.Environ = withVariables(s.Environ, "PATH="+strings.TrimSuffix(s.abs(folder)+":"+s.variable("PATH"), ":"))
		}
	}
	if followsVariable {
		s.Workspace = s.variable("TF_WORKSPACE")
	}
	return errors.Join(envErr, pathErr, parseErr)
}
