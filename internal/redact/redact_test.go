package redact

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// knownSecret is known from outside the plan, as one from the environment is.
const knownSecret = "known-elsewhere"

func redactPlanJSON(t *testing.T, planJSON string) *result.Root {
	t.Helper()
	p, err := plan.Read(strings.NewReader(planJSON), nil)
	if err != nil {
		t.Fatal(err)
	}
	secrets := &secret.Set{}
	secrets.Add(knownSecret)
	secrets.AddContents(&p.Contents, nil)
	root := &result.Root{}
	reasons := &Reasons{}
	Redactor{Secrets: secrets, Reasons: reasons}.Plan(p, root)
	reasons.Explain(root)
	return root
}

// redactChange redacts a plan of one change, and gives it an address.
func redactChange(t *testing.T, c testkit.Change) result.Change {
	t.Helper()
	c.Address = "t_hing.x"
	root := redactPlanJSON(t, testkit.PlanOf([]testkit.Change{c}))
	if len(root.Changes) != 1 {
		t.Fatalf("got %d changes", len(root.Changes))
	}
	return root.Changes[0]
}

// planWithMember is a plan without resources that has one more top-level member.
func planWithMember(member string) string {
	return strings.TrimSuffix(testkit.PlanOf(nil), "}") + "," + member + "}"
}

// wantRedacted checks the text of a whole result, so that no field can hold a secret.
func wantRedacted(t *testing.T, text, hidden, readable string) {
	t.Helper()
	if strings.Contains(text, hidden) || !strings.Contains(text, secret.Placeholder) {
		t.Errorf("%q is not hidden in %s", hidden, text)
	}
	if !strings.Contains(text, readable) {
		t.Errorf("%q is missing from %s", readable, text)
	}
}

func TestAChangeHidesItsSecretsAndShowsTheRest(t *testing.T) {
	token := "ghp_" + strings.Repeat("a", 36)
	for name, c := range map[string]struct{ after, mask, hidden string }{
		"marked":               {after: `{"a":"q7z","b":"readable"}`, mask: `{"a":true}`, hidden: "q7z"},
		"a copy of the marked": {after: `{"a":"hunter22","b":"readable","c":"is hunter22"}`, mask: `{"a":true}`, hidden: "hunter22"},
		"a marked map's keys":  {after: `{"a":{"q7z":"1"},"b":"readable"}`, mask: `{"a":true}`, hidden: "q7z"},
		"known":                {after: `{"a":"` + knownSecret + `","b":"readable"}`, hidden: knownSecret},
		"named":                {after: `{"b":"readable","db_password":"q7z"}`, hidden: "q7z"},
		"hex under a key":      {after: `{"b":"readable","env":{"MAILGUN_KEY":"key-` + strings.Repeat("0a", 16) + `"}}`, hidden: "0a0a"},
		"named beside":         {after: `{"env":[{"name":"API_TOKEN","value":"q7z"},{"name":"A","value":"readable"}]}`, hidden: "q7z"},
		"shaped like a token":  {after: `{"a":"` + token + `","b":"readable"}`, hidden: token},
		"in a URL":             {after: `{"a":"https://u:q7z@readable/"}`, hidden: "q7z"},
		"in JSON":              {after: `{"a":"{\"token\":\"q7z\",\"image\":\"readable\"}"}`, hidden: "q7z"},
		"in a script":          {after: `{"a":"echo readable\nlogin ` + knownSecret + `\n"}`, hidden: knownSecret},
	} {
		t.Run(name, func(t *testing.T) {
			created := redactChange(t, testkit.Change{Actions: "create", After: c.after, AfterMask: c.mask})
			wantRedacted(t, fmt.Sprint(created), c.hidden, "readable")
			deleted := redactChange(t, testkit.Change{Actions: "delete", Before: c.after, BeforeMask: c.mask})
			wantRedacted(t, fmt.Sprint(deleted), c.hidden, "readable")
		})
	}
}

func TestAMarkOnOneSideHidesBoth(t *testing.T) {
	got := redactChange(t, testkit.Change{
		Actions: "delete,create", Before: `{"pin":"q7z1"}`, After: `{"pin":"q7z2"}`, BeforeMask: `{"pin":true}`,
		ExtraChange: `"replace_paths":[["pin"]],`,
	})
	wantRedacted(t, fmt.Sprint(got), "q7z", "pin")
	if len(got.Forces) != 1 || got.Forces[0].Path != "pin" {
		t.Errorf("it is forced by %v", got.Forces)
	}
}

func TestAPlanWithoutMasksShowsNoValue(t *testing.T) {
	masked := testkit.PlanOf([]testkit.Change{{Address: "t_hing.x", Actions: "create", After: `{"size":"q7z"}`}})
	root := redactPlanJSON(t, strings.Replace(masked, `,"before_sensitive":{},"after_sensitive":{}`, "", 1))
	wantRedacted(t, fmt.Sprint(root.Changes), "q7z", "size")
	if len(root.Notes) != 1 || !strings.Contains(root.Notes[0], "does not say which values are sensitive") {
		t.Errorf("the notes are %q", root.Notes)
	}
}

func TestWhichAttributesAreNamed(t *testing.T) {
	for name, c := range map[string]struct {
		actions, after string
		want           []string
	}{
		"an update names the unknown last":    {"update", `{"size":2}`, []string{"size", "id"}},
		"a replacement leaves them out":       {"delete,create", `{"size":2}`, []string{"size"}},
		"unless there is nothing else to say": {"delete,create", `{"size":1}`, []string{"id"}},
	} {
		got := redactChange(t, testkit.Change{Actions: c.actions, Before: `{"id":"1","size":1}`, After: c.after, Unknown: `{"id":true}`})
		if !slices.Equal(got.Attributes, c.want) {
			t.Errorf("%s: got %q", name, got.Attributes)
		}
	}
}

func TestWhatForcesAReplacement(t *testing.T) {
	for before, want := range map[string]result.Attribute{
		`{"size":1,"zone":"a"}`:  {Path: "zone", Old: `"a"`, New: `""`},
		`{"size":1,"zone":null}`: {Path: "zone", Old: "null", New: `""`},
	} {
		got := redactChange(t, testkit.Change{
			Actions: "delete,create", Before: before, After: `{"size":2,"zone":""}`, ExtraChange: `"replace_paths":[["zone"]],`,
		})
		if !slices.Equal(got.Forces, []result.Attribute{want}) {
			t.Errorf("from %s: got %v, want %v", before, got.Forces, want)
		}
	}
}

func TestImportIDs(t *testing.T) {
	for name, c := range map[string]struct{ id, mask, want string }{
		"plain":                       {id: "q7z", want: "q7z"},
		"a short marked value":        {id: "q7z", mask: `{"result":true}`, want: "(sensitive)"},
		"with a short marked value":   {id: "db/q7z", mask: `{"result":true}`, want: "(sensitive)"},
		"beside another marked value": {id: "db/1", mask: `{"result":true}`, want: "db/1"},
		"with a known secret":         {id: "db/" + knownSecret, want: "db/(sensitive)"},
	} {
		got := redactChange(t, testkit.Change{
			Actions: "no-op", Before: `{"result":"q7z"}`, After: `{"result":"q7z"}`, BeforeMask: c.mask, AfterMask: c.mask,
			ExtraChange: `"importing":{"id":"` + c.id + `"},`,
		})
		if !got.Imported || got.ImportID != c.want {
			t.Errorf("%s: got %q, want %q", name, got.ImportID, c.want)
		}
	}
}

func TestAChangedOutputHidesItsSecrets(t *testing.T) {
	for name, c := range map[string]struct {
		after            string
		marked           bool
		hidden, readable string
	}{
		"marked":      {after: `"q7z"`, marked: true, hidden: "q7z", readable: "marked"},
		"db_password": {after: `"q7z"`, hidden: "q7z", readable: "db_password"},
		"copy":        {after: `{"a":"` + knownSecret + `","b":"readable"}`, hidden: knownSecret, readable: "readable"},
	} {
		t.Run(name, func(t *testing.T) {
			root := redactPlanJSON(t, planWithMember(fmt.Sprintf(`"output_changes":{%q:{"actions":["create"],"before":null,"after":%s,`+
				`"after_unknown":false,"before_sensitive":false,"after_sensitive":%t}}`, name, c.after, c.marked)))
			if len(root.Outputs) != 1 {
				t.Fatalf("got %v", root.Outputs)
			}
			wantRedacted(t, strings.Join(root.Outputs[0].Diff, "\n"), c.hidden, c.readable)
		})
	}
}

func TestAFailedCheckIsAWarningWithoutSecrets(t *testing.T) {
	for problems, want := range map[string]string{
		``: "Check `check.up` failed",
		`{"message":"it is down"},{"message":"so is its twin"}`: "Check `check.up` failed: it is down; so is its twin",
		`{"message":"` + knownSecret + ` was refused"}`:         "Check `check.up` failed: (sensitive) was refused",
	} {
		root := redactPlanJSON(t, planWithMember(`"checks":[{"address":{"kind":"check","to_display":"check.up"},"status":"fail",`+
			`"instances":[{"address":{"to_display":"check.up"},"status":"fail","problems":[`+problems+`]}]}]`))
		if !slices.Equal(root.Warnings, []string{want}) {
			t.Errorf("got %q, want %q", root.Warnings, want)
		}
	}
}
