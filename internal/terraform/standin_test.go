package terraform_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/go-version"

	"github.com/tfwarden/tfwarden/internal/env"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/terraform"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// standIn is a script in the tool's place. It tells its version, and records
// the arguments and environment of every other command.
type standIn struct {
	t   *testing.T
	dir string
}

const standInScript = `#!/usr/bin/env bash
here=${0%/*}
if [[ $1 == version ]]; then
	echo '{"terraform_version":"1.9.0"}'
	exit
fi
printf '%s\n' "$@" >"$here/$1.args"
env -0 >"$here/$1.env"
if [[ -f $here/$1.sh ]]; then
	source "$here/$1.sh"
fi
`

func binary(name terraform.Name, v string) terraform.Binary {
	return terraform.Binary{Name: name, Version: version.Must(version.NewVersion(v))}
}

// start returns a Runner of Terraform 1.9.0, and its stand-in.
func start(t *testing.T, s terraform.Settings) (*terraform.Runner, standIn) {
	t.Helper()
	return startAs(t, binary(terraform.Terraform, "1.9.0"), s)
}

func startAs(t *testing.T, b terraform.Binary, s terraform.Settings) (*terraform.Runner, standIn) {
	t.Helper()
	tool := standIn{t: t, dir: t.TempDir()}
	b.Path = writeProgram(t, filepath.Join(tool.dir, string(b.Name)), standInScript)
	if s.Dir == "" {
		s.Dir = t.TempDir()
	}
	if s.Progress == nil {
		s.Progress = func(string) {}
	}
	s.Heartbeat = func(string) {}
	s.LockTimeout = "7s"
	s.Environ = append(s.Environ, "PATH="+os.Getenv("PATH"))
	r, err := terraform.NewRunner(b, s)
	testkit.NoError(t, err)
	return r, tool
}

// on gives the shell code that a command runs.
func (s standIn) on(command, code string) {
	testkit.Write(s.t, filepath.Join(s.dir, command+".sh"), code)
}

// prints has a command print the texts and exit.
func (s standIn) prints(command, stdout, stderr string, status int) {
	testkit.Write(s.t, filepath.Join(s.dir, command+".out"), stdout)
	testkit.Write(s.t, filepath.Join(s.dir, command+".err"), stderr)
	s.on(command, fmt.Sprintf(`cat "$here/$1.out"; cat "$here/$1.err" >&2; exit %d`, status))
}

// args returns the last run's arguments, with spaces between them.
func (s standIn) args(command string) string {
	lines := testkit.Read(s.t, filepath.Join(s.dir, command+".args"))
	return strings.ReplaceAll(strings.TrimSpace(lines), "\n", " ")
}

// getenv returns a variable of the last run.
func (s standIn) getenv(command, name string) string {
	entries := testkit.Read(s.t, filepath.Join(s.dir, command+".env"))
	return env.Get(strings.Split(entries, "\x00"), name)
}

func writeProgram(t *testing.T, path, text string) string {
	t.Helper()
	testkit.Write(t, path, text)
	testkit.NoError(t, os.Chmod(path, 0o755))
	return path
}

func savedPlan(t *testing.T) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "tfplan")
	testkit.Write(t, file, "plan")
	return file
}

func ignoreOutput(io.Reader) error { return nil }

// hookLine is a line of the -json stream about one resource.
func hookLine(kind, action, address string) string {
	const form = `{"type":%q,"@message":"id=hunter2","hook":{"action":%q,"resource":{"addr":%q}}}` + "\n"
	return fmt.Sprintf(form, kind, action, address)
}

// errorLine is a line of the -json stream with an error.
func errorLine(summary string) string {
	return fmt.Sprintf(`{"type":"diagnostic","diagnostic":{"severity":"error","summary":%q}}`+"\n", summary)
}

func wantFailure(t *testing.T, err error, reason result.Reason, text string) {
	t.Helper()
	testkit.WantError(t, err, text)
	testkit.Equal(t, result.ReasonOf(err, ""), reason)
}
