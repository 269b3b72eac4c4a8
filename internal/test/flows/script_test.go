package flows

import (
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// TestScripts runs the command line stories in testdata/script. In them,
// `exits N ARGS...` runs tfwarden and checks its exit status.
func TestScripts(t *testing.T) {
	t.Parallel()
	program, err := binary()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: testkit.Path("testdata/script"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("PLANS", testkit.Path("testdata/plans"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				got := "exit status 0"
				if err := ts.Exec(program, args[1:]...); err != nil {
					got = err.Error()
				}
				if got != "exit status "+args[0] {
					ts.Fatalf("got %s, want %s", strconv.Quote(got), args[0])
				}
			},
		},
	})
}
