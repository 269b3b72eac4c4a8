package command

import (
	"strings"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/planner"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/scope"
	"github.com/tfwarden/tfwarden/internal/terraform"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestTheInputsThatChooseALockedRoot(t *testing.T) {
	prod := config.Root{Name: "prod", Path: "app", Workspace: "prod"}
	network := config.Root{Name: "net", Path: "network"}
	listed, err := roots.Arrange([]config.Root{prod, {Name: "test", Path: "app", Workspace: "test"}, network})
	testkit.NoError(t, err)
	const inPlace = " # in place of any working-directory"
	for name, c := range map[string]struct {
		entry config.Root
		step  scope.Request
		want  string
	}{
		"a directory":               {config.Root{Path: "other"}, scope.Request{}, `working-directory: "other"`},
		"a listed directory":        {network, scope.Request{}, `working-directory: "network"`},
		"one of its environments":   {prod, scope.Request{}, `roots: "prod"` + inPlace},
		"a listed root":             {network, scope.Request{Roots: []string{"changed"}}, `roots: "net"` + inPlace},
		"a discovered root":         {config.Root{Path: "other"}, scope.Request{Roots: []string{"all"}}, `roots: "other"` + inPlace},
		"one that the step renames": {network, scope.Request{Roots: []string{"net"}, Settings: config.Root{Name: "x"}}, `roots: "net"` + inPlace},
		"the step's own environment": {
			config.Root{Path: "app"}, scope.Request{Settings: config.Root{Workspace: "blue", VarFiles: []string{"blue.tfvars"}}},
			"working-directory: \"app\"\nworkspace: \"blue\"\nvar-file: |\n  blue.tfvars",
		},
	} {
		t.Run(name, func(t *testing.T) {
			lines := unlockInputs(roots.New(c.entry).With(c.step.Settings), listed, c.step, "123")
			testkit.Equal(t, strings.Join(lines, "\n"), "command: unlock\n"+c.want+"\nlock-id: \"123\"")
		})
	}
}

func TestWhatIsSaidOfALock(t *testing.T) {
	now := time.Date(2025, 1, 6, 10, 0, 0, 0, time.UTC)
	holder := result.Lock{ID: "1", Who: "a@b", Operation: "plan", Created: now.Add(-90 * time.Minute)}
	for _, c := range []struct {
		state      terraform.LockState
		holder     result.Lock
		afterDeath bool
		want       string
	}{
		{terraform.LockHeld, holder, false, "Lock `1` was taken by `a@b` for `plan` 1 h 30 min ago, at 2025-01-06 08:30 UTC."},
		{terraform.LockHeld, result.Lock{ID: "1"}, false, "Lock `1` was taken by someone whom the backend does not name."},
		{terraform.LockHeld, result.Lock{ID: "1", Who: "a@b", Created: now.Add(time.Hour)}, false, "Lock `1` was taken by `a@b` less than a minute ago"},
		{terraform.LockHeld, holder, true, "The state lock is still held. Lock `1`"},
		{terraform.LockFree, result.Lock{}, true, "The state is not locked."},
		{terraform.LockUnknown, result.Lock{}, true, "Its lock may still be held"},
		{terraform.LockUnknown, result.Lock{}, false, "The backend named no holder"},
		{terraform.LockHeldNameless, result.Lock{}, false, "The backend gave no ID"},
		{terraform.LockHeldByProcess, result.Lock{}, false, "This backend's lock ends with the process"},
		{terraform.LockHeldInService, result.Lock{}, false, "The workspace's page"},
	} {
		seen := planner.LockSighting{LockStatus: terraform.LockStatus{State: c.state, Holder: c.holder}, AfterDeath: c.afterDeath}
		if got := lockFacts(seen, terraform.Tofu, now); !strings.HasPrefix(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
