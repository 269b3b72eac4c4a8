package drift

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// scored is what was done to the objects behind a plan in testdata/drift. The severities are model-labelled.
type scored struct {
	Mode     string
	Severity map[string]result.Severity // of each resource that was changed by hand
	Arguable []string                   `json:"arguable_severity"`
	Either   map[string]string          // resources that the stand-in for AWS reads back wrongly
}

func eachScoredPlan(t *testing.T, test func(t *testing.T, want scored, check func(configText string) *result.Drift)) {
	t.Helper()
	var all map[string]scored
	if err := json.Unmarshal([]byte(testkit.Read(t, testkit.Path("testdata/drift/expected.json"))), &all); err != nil {
		t.Fatal(err)
	}
	for name, want := range all {
		t.Run(name, func(t *testing.T) {
			planJSON := testkit.Read(t, testkit.Path("testdata/drift/"+name))
			test(t, want, func(configText string) *result.Drift { return check(t, planJSON, want.Mode != "normal", configText) })
		})
	}
}

func TestRealProvidersGiveNoFalseAlarmAndNoMiss(t *testing.T) {
	eachScoredPlan(t, func(t *testing.T, want scored, check func(string) *result.Drift) {
		found := map[string]result.Severity{}
		for _, f := range check("").Findings {
			found[f.Address] = f.Severity
			if want.Severity[f.Address] == "" && want.Either[f.Address] == "" {
				t.Errorf("%s is a false alarm", f.Address)
			}
			if len(f.Pending) > 0 {
				t.Errorf("%s is said to have code that was never applied: %q", f.Address, f.Pending)
			}
		}
		for address, severity := range want.Severity {
			isArguable := found[address] != "" && slices.Contains(want.Arguable, address)
			if found[address] != severity && !isArguable {
				t.Errorf("%s: got %q, want %s", address, found[address], severity)
			}
		}
	})
}

func TestTheCodeThatKeepsAChangeIsValidHCL(t *testing.T) {
	eachScoredPlan(t, func(t *testing.T, _ scored, check func(string) *result.Drift) {
		for _, f := range check("").Findings {
			code := strings.Join(f.WaysOut[1].Items, "\n") + "\n"
			if _, diagnostics := hclsyntax.ParseConfig([]byte(code), f.Address, hcl.InitialPos); diagnostics.HasErrors() {
				t.Errorf("%v\n%s", diagnostics, code)
			}
			if code == "\n" && (f.Class == result.ChangedOutside || f.Class == result.UndeclaredAccess) {
				t.Errorf("%s has no code", f.Address)
			}
		}
	})
}

func TestPastingAllIgnoreLinesEndsAllFindings(t *testing.T) {
	eachScoredPlan(t, func(t *testing.T, _ scored, check func(string) *result.Drift) {
		configText := ""
		for _, f := range check("").Findings {
			if configText == "" {
				configText = f.WaysOut[2].Head
			}
			configText += "\n" + f.WaysOut[2].Items[0]
		}
		if left := brief(check(configText)); left != "" {
			t.Errorf("left: %s", left)
		}
	})
}
