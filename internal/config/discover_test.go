package config

import (
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestTheKeyAloneKeepsDiscoveryOn(t *testing.T) {
	for text, want := range map[string]bool{
		"":                         false,
		"discover:":                true,
		"discover: {}":             true,
		"discover: true":           true,
		"discover: yes":            true,
		"discover: false":          false,
		"discover:\n  exclude:":    true,
		"discover:\n  exclude: a":  true,
		"discover:\n  # exclude: ": true,
	} {
		c, err := Parse([]byte(text + "\nroots: {path: a}"))
		testkit.NoError(t, err)
		if c.Discovers() != want {
			t.Errorf("%q: got %v", text, c.Discovers())
		}
	}
}

func TestWithoutDiscoverAnyPathIsADirectorysName(t *testing.T) {
	_, err := Parse([]byte("roots: [{name: a, path: 'envs/*'}, {path: 'envs/[old'}]"))
	testkit.NoError(t, err)
}

func TestExcludes(t *testing.T) {
	c, err := Parse([]byte("discover: {exclude: ['sandbox/**', ./old/, '**/scratch', 'try-*']}"))
	testkit.NoError(t, err)
	for dir, want := range map[string]bool{
		"sandbox": true, "sandbox/a/b": true, "sandboxes": false, "envs/sandbox": false,
		"old": true, "old/a": true, "older": false,
		"scratch": true, "envs/scratch": true, "try-1": true, "try-1/a": false, ".": false,
	} {
		if c.Excludes(dir) != want {
			t.Errorf("%s: got %v", dir, !want)
		}
	}
}
