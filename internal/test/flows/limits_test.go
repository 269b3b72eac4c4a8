package flows

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestLimitsRefuseUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	program, err := binary()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for _, name := range []string{"huge.json", "huge.yml"} {
		testkit.Write(t, filepath.Join(dir, name), "{")
		if err := os.Truncate(filepath.Join(dir, name), plan.MaxBytes+1); err != nil { // sparse
			t.Fatal(err)
		}
	}
	testkit.Write(t, filepath.Join(dir, "deep.json"), `{"x":`+strings.Repeat("[", 20<<20))
	for args, want := range map[string]string{
		"--plan-json huge.json": "limit of 512 MiB", "--plan-json deep.json": "limit of 500 levels",
		"--config huge.yml": "limit of 1 MiB",
	} {
		cmd := exec.Command("/bin/sh", "-c", "ulimit -d 300000; exec "+program+" plan "+args)
		cmd.Dir = dir
		cmd.Env = []string{}
		out, _ := cmd.CombinedOutput()
		contains(t, string(out), want)
		if cmd.ProcessState.ExitCode() != 1 {
			t.Errorf("%s: %v", args, cmd.ProcessState)
		}
	}
}
