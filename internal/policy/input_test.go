package policy

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestInputEqualsOPAsOwnReading(t *testing.T) {
	plans := []string{`{"a\u0062": ["\"\n\ud83d\ude00", "1", 1, 1e400, -0.5, "", [], {}, [[null]], true, "true"], "c": 1, "c": 2}`}
	for _, plan := range testkit.Plans(t) {
		plans = append(plans, testkit.Read(t, plan.File))
	}
	for _, plan := range plans {
		want, err := ast.ValueFromReader(strings.NewReader(plan))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := readInput([]byte(plan), fields{all: true}); err != nil || got.String() != want.String() {
			t.Errorf("%.80s reads differently (error: %v)", plan, err)
		}
	}
}

func TestOnlyFieldsThatCanBeReadAreBuilt(t *testing.T) {
	for rules, want := range map[string]string{
		`deny contains input.a[input.b]`:                                 "a b",
		`deny contains [x | x := input["a"]][0]`:                         "a",
		`deny contains $"{input.a}"`:                                     "a",
		`deny contains 1 if { every x in input.a { x == input.b } }`:     "a b",
		"import input as plan\ndeny contains plan.a":                     "a",
		"import input.a\ndeny contains a":                                "a",
		"deny contains x\nx := input.a if input.b else := input.c":       "a b c",
		"deny contains 1\nexception contains input.a":                    "a",
		"deny contains data.lib.f(1)":                                    "f",
		"deny contains data.lib[_]":                                      "f g",
		"deny contains data.lib":                                         "f g",
		"deny contains 1 if { count([]) with count as data.lib.f }":      "f",
		"deny contains input.a\ntest_it if deny with input as {}":        "a",
		`deny contains input`:                                            "*",
		`deny contains input[_]`:                                         "*",
		`deny contains input[input.a]`:                                   "*",
		`deny contains object.get(input, "a", 1)`:                        "*",
		`deny contains x if { plan := input; x := plan.a }`:              "*",
		`deny contains x if walk(input, [_, x])`:                         "*",
		"deny contains x if { x := data.lib.g.h with input as input.a }": "*",
	} {
		files := inMain(rules)
		files["p/lib.rego"] = "package lib\nf(_) := input.f\ng.h := input.g"
		read := load(t, files.source(t)).fields
		got := strings.Join(slices.Sorted(maps.Keys(read.named)), " ")
		if read.all {
			got = "*"
		}
		if got != want {
			t.Errorf("%s reads %q, want %q", rules, got, want)
		}
	}
}

func BenchmarkEvaluate(b *testing.B) {
	plan := testkit.Scaled(b, "aws-destructive.terraform", 10000)
	for name, s := range map[string]Source{
		"one rule":   inMain(`deny contains r.address if { some r in input.resource_changes; "delete" in r.change.actions }`).source(b),
		"whole plan": inMain(`deny contains r.address if { some r in object.get(input, "resource_changes", []); "delete" in r.change.actions }`).source(b),
		"examples":   examples(),
	} {
		b.Run(name, func(b *testing.B) {
			engine := load(b, s)
			b.SetBytes(int64(len(plan)))
			b.ReportAllocs()
			for b.Loop() {
				if outcome, err := engine.Evaluate(b.Context(), plan); err != nil || len(outcome.Findings) == 0 {
					b.Fatalf("no findings (error: %v)", err)
				}
			}
		})
	}
}
