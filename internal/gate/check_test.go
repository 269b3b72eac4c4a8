package gate

import (
	"context"
	"errors"
	"path/filepath"
	"testing"

	"github.com/tfwarden/tfwarden/internal/policy"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/terraform"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestEachCheckRunsAtItsStage(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, filepath.Join(dir, "p.rego"), "package main\ndeny contains \"no\" if input.format_version")
	engine, err := policy.Load(t.Context(), policy.Source{Dir: dir, Paths: []string{"p.rego"}})
	if err != nil {
		t.Fatal(err)
	}
	checks := Checks{Format{}, Policy{Engine: engine}}
	subject := Subject{
		Tool:        terraform.Tofu,
		Source:      func(file string, _, _ int) result.Source { return result.Source{File: "spelt/" + file} },
		Unformatted: func(context.Context) ([]string, error) { return []string{"a.tf", "b.tf"}, nil },
		PlanJSON:    []byte(testkit.PlanOf(nil)),
	}

	var root result.Root
	if err := checks.Run(t.Context(), AfterInit, subject, &root); err != nil {
		t.Fatal(err)
	}
	if root.Passes() || len(root.Policy) != 2 || root.Policy[1].Source.File != "spelt/b.tf" {
		t.Errorf("after init: %+v", root)
	}
	root = result.Root{}
	if err := checks.Run(t.Context(), AfterPlan, subject, &root); err != nil {
		t.Fatal(err)
	}
	if root.PolicyDenials() != 1 || len(root.Guard.Denials) > 0 {
		t.Errorf("after the plan: %+v", root)
	}
	if !checks.NeedPlan() || checks[:1].NeedPlan() {
		t.Error("only the policy needs the plan's JSON")
	}
}

func TestACheckThatCannotRunIsAnError(t *testing.T) {
	subject := Subject{Unformatted: func(context.Context) ([]string, error) { return nil, errors.New("no tool") }}
	if err := (Checks{Format{}}).Run(t.Context(), AfterInit, subject, &result.Root{}); err == nil {
		t.Error("it passed")
	}
}
