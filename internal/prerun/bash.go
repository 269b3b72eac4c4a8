package prerun

import (
	"bufio"
	"context"
	"crypto/rand"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

const (
	// scriptGrace is well within the ten seconds that the runner gives a cancelled step.
	scriptGrace     = 5 * time.Second
	maxScriptOutput = 16 << 20
)

// runBash runs a bash script and returns all that it printed. What it starts
// in the background, a tunnel perhaps, goes on and is not waited for.
func runBash(ctx context.Context, file, dir string, environ []string) (string, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer w.Close()
	// A background process keeps the pipe open, so a mark stands for its end.
	mark := rand.Text() + "\n"
	output := make(chan string, 1)
	go func() {
		defer r.Close()
		output <- readUntil(r, mark)
		_, _ = io.Copy(io.Discard, r)
	}()

	cmd := exec.CommandContext(ctx, "bash", "--noprofile", "--norc", "-e", "-o", "pipefail", file)
	cmd.Dir = dir
	cmd.Env = environ
	cmd.Stdout = w
	cmd.Stderr = w
	// bash does not pass an interrupt on to the command that it is waiting for.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.WaitDelay = scriptGrace
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
	err = cmd.Run()
	if ctx.Err() != nil && cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // fails if nothing is left
	}
	_, _ = w.WriteString(mark) // the reader is there until it has this
	return <-output, err
}

// readUntil returns the text before the mark, which ends a line. Of too long a
// text it keeps whole lines from the start, and the masks from all of it.
func readUntil(r io.Reader, mark string) string {
	var text strings.Builder
	lines := bufio.NewReader(r)
	full := false
	for {
		line, err := lines.ReadString('\n')
		line, marked := strings.CutSuffix(line, mark)
		if !full && text.Len()+len(line) > maxScriptOutput {
			full = true
			text.WriteString("The rest of the output is left out.\n")
		}
		if !full || addMask.MatchString(line) {
			text.WriteString(line)
		}
		if marked || err != nil {
			return text.String()
		}
	}
}
