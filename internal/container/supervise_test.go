package container

import (
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestOnlyProcessOneSupervises(t *testing.T) {
	if os.Getpid() == 1 {
		t.Fatal("as process 1 this test would start itself again; run it through `go test`")
	}
	_, supervised := Supervise()
	testkit.Equal(t, supervised, false)
}

// startShell starts a child for which nothing else waits.
func startShell(t *testing.T, script string) int {
	t.Helper()
	cmd := exec.Command("sh", "-c", script)
	testkit.NoError(t, cmd.Start())
	pid := cmd.Process.Pid
	testkit.NoError(t, cmd.Process.Release())
	return pid
}

func TestReapUntilGivesAShellsExitStatus(t *testing.T) {
	for script, want := range map[string]int{"exit 0": 0, "exit 3": 3, "kill -TERM $$": 143} {
		testkit.Equal(t, reapUntil(startShell(t, script)), want)
	}
}

func TestReapUntilReapsOthersMeanwhile(t *testing.T) {
	other := startShell(t, "exit 7")
	// A process can be found until it is reaped, even after it has ended.
	waitsForOther := fmt.Sprintf("while kill -0 %d; do sleep 0.01; done; exit 3", other)
	testkit.Equal(t, reapUntil(startShell(t, waitsForOther)), 3)
}
