package policy

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// tree is files by their relative paths.
type tree map[string]string

// source writes the files, and takes the policies from their folder p.
func (files tree) source(t testing.TB) Source {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		testkit.Write(t, filepath.Join(dir, name), content)
	}
	return Source{Dir: dir, Paths: []string{"p"}}
}

// inMain is one policy file, whose rules start on line 2.
func inMain(rules string) tree { return tree{"p/a.rego": "package main\n" + rules + "\n"} }

func load(t testing.TB, s Source) *Engine {
	t.Helper()
	engine, err := Load(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

func evaluate(t testing.TB, engine *Engine, plan string) Outcome {
	t.Helper()
	outcome, err := engine.Evaluate(t.Context(), []byte(plan))
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q: %v", part, err)
		}
	}
}
