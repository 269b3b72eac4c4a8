package terraform_test

import (
	"strings"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/terraform"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestWhoHoldsALock(t *testing.T) {
	const info = `
Lock Info:
  ID:        1736157600123456
  Path:      bucket/key
  Operation: OperationTypeApply
  Who:       DOMAIN\sam smith@laptop
  Version:   1.9.0
  Created:   2025-01-06 11:00:00.5 +0100 +0100
  Info:      a note
  ID:        another
`
	holder := result.Lock{
		ID: "1736157600123456", Who: `DOMAIN\sam smith@laptop`, Operation: "apply", Created: time.Date(2025, 1, 6, 10, 0, 0, 5e8, time.UTC),
	}
	for name, c := range map[string]struct {
		backend, detail string
		state           terraform.LockState
		holder          result.Lock
	}{
		"with its info": {"gcs", "conditionNotMet" + info, terraform.LockHeld, holder},
		"with only an ID": {
			"http", "already locked\nLock Info:\n  ID: a\n  Who:\n  Created: 0001-01-01 00:00:00 +0000 UTC", terraform.LockHeld, result.Lock{ID: "a"},
		},
		"an ID like a flag":        {"s3", "\nLock Info:\n  ID: -help", terraform.LockHeldNameless, result.Lock{}},
		"no right to lock":         {"s3", "AccessDenied", terraform.LockUnknown, result.Lock{}},
		"no info":                  {"azurerm", "state blob is already\nlocked", terraform.LockHeldNameless, result.Lock{}},
		"OpenTofu's own info":      {"http", "already locked, failed to unmarshal\nbody" + info, terraform.LockHeldNameless, result.Lock{}},
		"a file's lock":            {"local", "resource temporarily unavailable" + info, terraform.LockHeldByProcess, holder},
		"PostgreSQL's lock":        {"pg", "Workspace is already locked: default" + info, terraform.LockHeldByProcess, result.Lock{}},
		"PostgreSQL did not reply": {"pg", "connection refused" + info, terraform.LockUnknown, result.Lock{}},
		"a workspace's lock":       {"cloud", `workspace already locked (lock ID: "org/app")` + info, terraform.LockHeldInService, result.Lock{}},
	} {
		t.Run(name, func(t *testing.T) {
			said := []result.Diagnostic{{Error: true, Summary: "Error acquiring the state lock", Detail: c.detail}}
			testkit.Equal(t, terraform.LockOf(said, c.backend), terraform.LockStatus{State: c.state, Holder: c.holder})
		})
	}
	other := []result.Diagnostic{{Error: true, Summary: "Error releasing the state lock", Detail: info}}
	testkit.Equal(t, terraform.LockOf(other, "s3"), terraform.LockStatus{})
}

func TestTryingALockIsADryRunThatDoesNotWait(t *testing.T) {
	r, tool := start(t, terraform.Settings{})
	testkit.NoError(t, r.TryLock(t.Context()))
	testkit.Equal(t, tool.args("state"), "state rm -no-color -lock-timeout=0s -lock=true -dry-run tfwarden_lock_probe.nothing")
}

func TestHowTheToolDied(t *testing.T) {
	for ending, want := range map[string]string{
		"kill -9 $$":    "was killed",
		"exit 137":      "was killed",
		"kill -ALRM $$": "died (signal: alarm clock)",
		"exit 11":       "died (exit status 11)",
		"exit 1":        "failed",
	} {
		t.Run(ending, func(t *testing.T) {
			r, tool := start(t, terraform.Settings{})
			stream := hookLine("apply_start", "create", "t.done") + hookLine("apply_complete", "create", "t.done") +
				hookLine("apply_start", "delete", "t.replaced") + hookLine("apply_complete", "delete", "t.replaced") +
				hookLine("apply_start", "create", "t.replaced") + hookLine("apply_start", "read", "data.t.read")
			tool.on("apply", "cat <<'END'\n"+stream+"END\n"+ending)
			applied, err := r.Apply(t.Context(), savedPlan(t), terraform.Variables{})
			wantFailure(t, err, result.ReasonApply, "`terraform apply` "+want)
			testkit.Equal(t, terraform.Died(err), !strings.HasPrefix(want, "failed"))
			testkit.Equal(t, applied.InFlight, map[string]int{"t.replaced": 1})
		})
	}
}
