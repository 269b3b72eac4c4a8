package policy

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestARuleThatFiresIsNeverAPass(t *testing.T) {
	for rules, want := range map[string][]string{
		`deny if true`:                          {noMessage},
		`deny { true }`:                         {noMessage},
		`deny := "text"`:                        {"text"},
		`deny := 1`:                             {noMessage},
		`deny := {"msg": "text"}`:               {"text"},
		`deny[msg] if msg := "text"`:            {"text"},
		`deny[r] if r := {"msg": "text"}`:       {"text"},
		`deny["key"] := "text"`:                 {"text"},
		`deny.nested contains "text"`:           {"text"},
		`deny contains {"message": "text"}`:     {noMessage},
		`deny contains {"msg": 1}`:              {noMessage},
		`deny contains ""`:                      {noMessage},
		`deny contains ["text"]`:                {noMessage},
		`deny if false`:                         nil,
		`default deny := false`:                 nil,
		`deny := []`:                            nil,
		`deny[msg] if { msg := "text"; false }`: nil,
	} {
		var got []string
		for _, finding := range evaluate(t, load(t, inMain(rules).source(t)), "{}").Findings {
			got = append(got, finding.Message)
		}
		if !cmp.Equal(got, want) {
			t.Errorf("%s gives %q, want %q", rules, got, want)
		}
	}
}

func TestDataCannotSilenceARule(t *testing.T) {
	s := tree{"p/a.rego": always, "d.yml": "main: {deny: []}"}.source(t)
	s.Data = []string{"d.yml"}
	if got := evaluate(t, load(t, s), "{}"); len(got.Findings) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestOutcome(t *testing.T) {
	engine := load(t, inMain(`
warn contains "w"
violation contains {"msg": "m", "details": {"address": "c"}}
violation contains {"msg": "m", "metadata": {"resource": "d"}}
violation contains {"msg": "m", "resource": {"address": "e"}}
deny_x contains {"msg": "m", "resource": "b"}
deny_x contains {"msg": "m", "address": "a", "resource": "other"}
deny_y contains "skipped"
exception contains ["y"]`).source(t))
	want := Outcome{Excepted: []string{"main.deny_y"}, Findings: []Finding{
		{true, "main.deny_x", "m", "a"}, {true, "main.deny_x", "m", "b"},
		{true, "main.violation", "m", "c"}, {true, "main.violation", "m", "d"}, {true, "main.violation", "m", "e"},
		{false, "main.warn", "w", ""},
	}}
	if diff := cmp.Diff(want, evaluate(t, engine, "{}")); diff != "" {
		t.Error(diff)
	}
}

func TestEvaluateFailsClosedWithoutQuotingThePlan(t *testing.T) {
	const plan = `{"secrets": ["canary-a", "canary-b"]}`
	for name, test := range map[string]struct{ rules, plan, want string }{
		"two values":  {"deny contains x\nx := input.secrets[_]", plan, "`main.deny` failed with `eval_conflict_error` at `p/a.rego:3`"},
		"two keys":    {"warn contains {input.secrets[0]: s | some s in input.secrets}", plan, "`eval_conflict_error`"},
		"exception":   {"deny contains 1\nexception contains input.secrets[0]", plan, "`main.exception` at `p/a.rego:3` does not give lists"},
		"cut short":   {"deny contains input", plan[:20], "not one JSON object"},
		"skipped cut": {"deny contains 1", plan[:20], "not one JSON object"},
		"trailing":    {"deny contains 1", plan + "canary", "not one JSON object"},
		"a list":      {"deny contains 1", `["canary"]`, "not one JSON object"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := load(t, inMain(test.rules).source(t)).Evaluate(t.Context(), []byte(test.plan))
			wantError(t, err, test.want)
			if strings.Contains(err.Error(), "canary") {
				t.Errorf("the error quotes the plan: %v", err)
			}
		})
	}
}

func TestEndlessPolicyIsStopped(t *testing.T) {
	s := inMain("deny contains 1 if { r := numbers.range(1, 9999); some a in r; some b in r; some c in r; a + b + c < 0 }").source(t)
	s.Timeout = 50 * time.Millisecond
	engine := load(t, s)
	_, err := engine.Evaluate(t.Context(), []byte("{}"))
	wantError(t, err, "limit of 0.05 s")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := engine.Evaluate(ctx, []byte("{}")); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled evaluation gives %v", err)
	}
}

func TestSchemaAnnotationsFetchNothing(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the schema was fetched") }))
	defer server.Close()
	rules := "# METADATA\n# schemas:\n# - input: {$ref: \"" + server.URL + "\"}\ndeny contains input.a"
	if got := evaluate(t, load(t, inMain(rules).source(t)), `{"a": "x"}`); len(got.Findings) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestEvaluationsDoNotMix(t *testing.T) {
	files := inMain("deny contains helper\nhelper := concat(data.glue.with, [input.name, \"\"])")
	files["d.yml"] = "glue: {with: '!'}"
	s := files.source(t)
	s.Data = []string{"d.yml"}
	engine := load(t, s)
	var group sync.WaitGroup
	for i := range 16 {
		group.Go(func() {
			got, err := engine.Evaluate(t.Context(), fmt.Appendf(nil, `{"name": "%d"}`, i))
			if err != nil || len(got.Findings) != 1 || got.Findings[0].Message != fmt.Sprint(i, "!") {
				t.Errorf("plan %d gives %+v, %v", i, got, err)
			}
		})
	}
	group.Wait()
}
