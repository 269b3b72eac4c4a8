package redact

import (
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// weakSecrets are marked elsewhere in each of these plans.
var weakSecrets = testkit.Change{
	Address: "t_other.x", Actions: "no-op", Before: `{"a":"protection","b":"password"}`, BeforeMask: `{"a":true,"b":true}`,
}

func diffBeside(t *testing.T, c testkit.Change) string {
	t.Helper()
	c.Actions = "update"
	root := redactPlanJSON(t, testkit.PlanOf([]testkit.Change{weakSecrets, c}))
	return strings.Join(root.Changes[0].Diff, "\n")
}

func TestWhatIsCutOfAChangeThatNothingMarks(t *testing.T) {
	for name, c := range map[string]struct{ before, after, want string }{
		"a secret's own characters": {`{"a":"x"}`, `{"a":"at known-elsewhere here"}`, `! a = "x" → "at (sensitive) here"`},
		"not the other side":        {`{"a":"known-elsewhere"}`, `{"a":"plain"}`, `! a = (sensitive) → "plain"`},
		"nor that of a name":        {`{"token":"q7z"}`, `{"token":"arn:aws:ssm:a:1:p"}`, `! token = (sensitive) → "arn:aws:ssm:a:1:p"`},
		"both sides of a name":      {`{"token":"q7z"}`, `{"token":"z7q"}`, `! token = (sensitive) → (sensitive)`},
		"no attribute's name":       {`{"protection":1}`, `{"protection":2}`, `! protection = 1 → 2`},
		"nor a nested one":          {`{"b":[{"protection":1}]}`, `{"b":[{"protection":2}]}`, "  b = [{\n!   protection = 1 → 2\n  }]"},
		"nor a part of a key":       {`{"m":{"has_protection":1}}`, `{"m":{"has_protection":2}}`, "  m = {\n!   has_protection = 1 → 2\n  }"},
		"nor a secret's name":       {`{"m":{"password":"a"}}`, `{"m":{"password":"b"}}`, "  m = {\n!   password = (sensitive) → (sensitive)\n  }"},
		"a key that is a secret, alone": {
			`{"m":{"a":1}}`, `{"m":{"a":2,"known-elsewhere":3,"protection":4}}`,
			"  m = {\n!   a = 1 → 2\n+   \"(sensitive)\" = 3\n+   \"(sensitive)\" = 4\n  }",
		},
		"one string of a document": {
			`{"p":"{\"a\":\"x\",\"b\":1}"}`, `{"p":"{\"a\":\"known-elsewhere,y\",\"b\":2}"}`,
			"  p = jsonencode({\n!   a = \"x\" → \"(sensitive),y\"\n!   b = 1 → 2\n  })",
		},
		"what is random under a faint name": {
			`{"m":{"S3_KEY":"a"}}`, `{"m":{"S3_KEY":"builds/Build7.zip","STRIPE_KEY":"Zq8vK2mXw9Lp4Rt7"}}`,
			"  m = {\n!   S3_KEY = \"a\" → \"builds/Build7.zip\"\n+   STRIPE_KEY = (sensitive)\n  }",
		},
		"the argument after a flag": {
			`{"args":[]}`, `{"args":["docker","login","-p","q7z","--token","z7q","-v"]}`,
			"  args = [\n+   \"docker\"\n+   \"login\"\n+   \"-p\"\n+   (sensitive)\n+   \"--token\"\n+   (sensitive)\n+   \"-v\"\n  ]",
		},
		"no setting that sounds secret": {
			`{"token_policies":["a"],"http_tokens":"required"}`, `{"token_policies":["b"],"http_tokens":"optional"}`,
			"! http_tokens = \"required\" → \"optional\"\n! token_policies = [\"a\"] → [\"b\"]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.Equal(t, diffBeside(t, testkit.Change{Address: "t_hing.x", Before: c.before, After: c.after}), c.want)
		})
	}
}

func TestHelmsCopyOfMarkedValuesIsHidden(t *testing.T) {
	release := testkit.Change{
		Address: "helm_release.x", Before: `{"metadata":{"revision":3,"values":"{\"pin\":\"q7z\"}"},"values":["pin: q7z"]}`,
		After: `{"values":["pin: z7q"]}`, Unknown: `{"metadata":true}`,
	}
	if got := diffBeside(t, release); !strings.Contains(got, `pin = "q7z"`) {
		t.Errorf("of values that nothing marks:\n%s", got)
	}
	release.AfterMask = `{"values":[true]}`
	wantRedacted(t, diffBeside(t, release), "q7z", "revision = 3")
}

func TestASafeguardIsJudgedByItsRealValue(t *testing.T) {
	got := redactChange(t, testkit.Change{
		Actions: "update", Before: `{"settings":[{"deletion_protection":true}]}`, After: `{"settings":[{"deletion_protection":false}]}`,
		AfterMask: `{"settings":true}`,
	})
	testkit.Equal(t, got.Removes, []string{"turns off deletion protection (`deletion_protection`)"})
	testkit.Equal(t, got.Diff, []string{"! settings = (sensitive) → (sensitive)"})
}

func TestOneNoteSaysWhySomethingUnmarkedIsHidden(t *testing.T) {
	created := func(address, after, mask string) testkit.Change {
		return testkit.Change{Address: address, Actions: "create", After: after, AfterMask: mask}
	}
	marked := created("t_hing.marked", `{"password":"q7z"}`, `{"password":true}`)
	unchanged := testkit.Change{Address: "t_hing.unchanged", Actions: "update", Before: `{"token":"q7z","a":1}`, After: `{"token":"q7z","a":2}`}
	testkit.Equal(t, redactPlanJSON(t, testkit.PlanOf([]testkit.Change{marked, unchanged})).Notes, nil)

	root := redactPlanJSON(t, testkit.PlanOf([]testkit.Change{
		marked, created("t_hing.copy", `{"a":"`+knownSecret+`"}`, ""), created("t_hing.url", `{"a":"https://u:hunter22@h"}`, ""),
	}))
	testkit.Equal(t, root.Notes, []string{"Hidden in `t_hing.copy`, `t_hing.url` though not marked sensitive: " +
		"copies of values that are secret elsewhere; what has the form of a credential."})
}

func TestALateSecretSpoilsNoAttributesName(t *testing.T) {
	root := result.Root{Changes: []result.Change{{
		Diff:   []string{`! deletion_protection = "protection"`},
		Forces: []result.Attribute{{Path: `protection["protection"]`}},
	}}}
	scrubLate(&root, secretsOf("protection"))
	testkit.Equal(t, root.Changes[0].Diff[0], `! deletion_protection = "(sensitive)"`)
	testkit.Equal(t, root.Changes[0].Forces[0].Path, `protection["(sensitive)"]`)
}

func TestAProvisionersCommandAndOutputAreWithheld(t *testing.T) {
	for _, summary := range []string{"local-exec provisioner error", "remote-exec provisioner error", "file provisioner error"} {
		root := result.Root{Diagnostics: []result.Diagnostic{{
			Summary: summary, Address: "t_hing.x", Detail: "Error running command 'login q7z': exit status 3. Output: q7z is wrong",
		}}}
		scrubLate(&root, secretsOf())
		if got := root.Diagnostics[0]; strings.Contains(got.Detail, "q7z") || !strings.Contains(got.Detail, "status 3") || got.Address != "t_hing.x" {
			t.Errorf("got %+v", got)
		}
	}
}
