package flows

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// binary builds the real program once, for the tests that send it signals.
var binary = sync.OnceValues(func() (string, error) {
	path := testkit.Path("bin/tfwarden-test")
	cmd := exec.Command("go", "build", "-o", path, ".")
	cmd.Dir = testkit.Path(".")
	cmd.Stderr = os.Stderr
	return path, cmd.Run()
})

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// cancel runs the action as a process until ready holds, and then does what
// the runner does: SIGINT, and SIGTERM. Only once the outputs are there does it
// call release, which lets the tool finish what it is in the middle of.
func (w *world) cancel(e event, inputs with, ready func() bool, release func()) *step {
	w.Helper()
	path, err := binary()
	if err != nil {
		w.Fatal(err)
	}
	s := w.prepare(w.checkout(e.sha), e, inputs)
	var log bytes.Buffer
	cmd := exec.Command(path)
	cmd.Env = s.env
	cmd.Stdout = &log
	cmd.Stderr = &log
	if err := cmd.Start(); err != nil {
		w.Fatal(err)
	}
	w.Cleanup(func() { _ = cmd.Process.Kill() })
	eventually(w, "the tool is busy", ready)
	_ = cmd.Process.Signal(os.Interrupt)
	eventually(w, "the outputs say cancelled", func() bool {
		s.collect()
		return s.outputs["failure-reason"] == "cancelled"
	})
	_ = cmd.Process.Signal(syscall.SIGTERM)
	release()
	_ = cmd.Wait()
	s.status = cmd.ProcessState.ExitCode()
	s.log = log.String()
	s.collect()
	return s
}

func TestCancellingAPlanReleasesTheLock(t *testing.T) {
	withBothTools(t, func(w *world) {
		// Reading a named pipe holds the plan for as long as the test likes.
		pipe := filepath.Join(w.TempDir(), "pipe")
		if err := syscall.Mkfifo(pipe, 0o600); err != nil {
			w.Fatal(err)
		}
		w.commit(w.main(localProvider, `data "local_file" "slow" { filename = "`+pipe+`" }`))
		var writer *os.File
		s := w.cancel(w.on("workflow_dispatch"), nil, func() bool {
			writer, _ = os.OpenFile(pipe, os.O_WRONLY|syscall.O_NONBLOCK, 0) // fails until there is a reader
			return writer != nil
		}, func() {
			if !w.backend.Locked("main") {
				w.Error("the plan was not holding the lock")
			}
			writer.Close()
		})
		s.fails("cancelled").says("Cancelled")
		if w.backend.Locked("main") {
			w.Error("the lock was left")
		}
	})
}
