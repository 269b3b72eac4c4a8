package gate

import (
	"slices"
	"testing"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/guard"
	"github.com/tfwarden/tfwarden/internal/roots"
)

func TestJudgedByDefaultBranch(t *testing.T) {
	for name, c := range map[string]struct {
		hasBase              bool
		event, defaultBranch string
		want                 bool
	}{
		"a run with a base":         {true, "pull_request", "main", false},
		"a schedule":                {false, "schedule", "main", false},
		"a manual run":              {false, "workflow_dispatch", "main", false},
		"any other event":           {false, "workflow_run", "main", true},
		"without a branch to go by": {false, "workflow_run", "", false},
	} {
		w := &actions.Workflow{Event: c.event, DefaultBranch: c.defaultBranch}
		if got := JudgedByDefaultBranch(change.Base{Exists: c.hasBase}, w); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestRulesInForce(t *testing.T) {
	entry := []config.Allow{{Root: ".", Address: "a.b"}}
	own := &config.Config{Allow: entry, Guard: config.Guard{Disposable: []string{"*"}}}
	strict := &config.Config{Guard: config.Guard{Protect: []string{"db.*"}}}
	read := func(c *config.Config) change.BaseConfig {
		return change.BaseConfig{Base: change.Base{Exists: true, Commit: "tip"}, Config: c}
	}
	for name, c := range map[string]struct {
		tip  change.BaseConfig
		fork *config.Config

		basis             guard.Basis
		consents, loosens bool
		protect           []string
	}{
		"no base: all is merged":       {tip: change.BaseConfig{}, basis: guard.NoBase, loosens: true},
		"a base that cannot be seen":   {tip: change.BaseConfig{Base: change.Base{Exists: true}}, basis: guard.OwnConfig, consents: true, loosens: true},
		"the base's rules":             {tip: read(strict), basis: guard.Base, consents: true, protect: []string{"db.*"}},
		"a base that does not parse":   {tip: read(nil), basis: guard.BrokenBase, consents: true, protect: []string{"*"}},
		"an entry that the base has":   {tip: read(&config.Config{Allow: entry}), basis: guard.Base},
		"one that it has tidied away":  {tip: read(&config.Config{}), fork: &config.Config{Allow: entry}, basis: guard.Base},
		"the fork's rules count never": {tip: read(&config.Config{}), fork: strict, basis: guard.Base, consents: true},
	} {
		got := RulesInForce(own, c.tip, c.fork)
		consents := len(got.Fresh) > 0
		loosens := len(got.Disposable) > 0
		if got.Basis != c.basis || consents != c.consents || loosens != c.loosens || !slices.Equal(got.Protect, c.protect) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestRuleEdits(t *testing.T) {
	changed := roots.Change{Paths: []string{"main.tf", ".tfwarden.yml", "policy/data.json", "lib/x.rego"}, Policies: []string{"policy"}}
	if got := RuleEdits(changed, config.Names, true); !slices.Equal(got, changed.Paths[1:]) {
		t.Errorf("with policies: got %q", got)
	}
	if got := RuleEdits(changed, config.Names, false); !slices.Equal(got, changed.Paths[1:2]) {
		t.Errorf("without: got %q", got)
	}
}
