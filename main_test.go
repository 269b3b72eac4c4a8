package main

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tfwarden/tfwarden/internal/testkit"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"tfwarden": main}) }

// TestScripts runs the command line stories in testdata/script. In them,
// `exits N ARGS...` runs tfwarden and checks its exit status.
func TestScripts(t *testing.T) {
	tools := filepath.Dir(testkit.Tool(t, "tofu"))
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PLANS", testkit.Path("testdata/plans"))
			env.Setenv("PATH", env.Getenv("PATH")+string(os.PathListSeparator)+tools)
			env.Setenv("TF_CLI_CONFIG_FILE", testkit.Path(".tools/terraformrc"))
			env.Setenv("CHECKPOINT_DISABLE", "1")
			env.Setenv("HOME", env.WorkDir)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				got := "exit status 0"
				if err := ts.Exec("tfwarden", args[1:]...); err != nil {
					got = err.Error()
				}
				if got != "exit status "+args[0] {
					ts.Fatalf("got %s, want %s", strconv.Quote(got), args[0])
				}
			},
		},
	})
}
