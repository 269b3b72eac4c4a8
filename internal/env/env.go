// Package env reads and changes a list of NAME=value entries, as os.Environ
// gives it and a child process takes it.
package env

import (
	"slices"
	"strings"
)

// Get returns the last value of a variable in environ.
func Get(environ []string, name string) string {
	found := ""
	for _, entry := range environ {
		if text, ok := strings.CutPrefix(entry, name+"="); ok {
			found = text
		}
	}
	return found
}

// Getter is Get for a caller that takes a function like os.Getenv.
func Getter(environ []string) func(name string) string {
	return func(name string) string { return Get(environ, name) }
}

// With returns a copy of environ with the entries in place of those of the same names.
func With(environ []string, entries ...string) []string {
	environ = slices.Clone(environ)
	for _, entry := range entries {
		name, _, _ := strings.Cut(entry, "=")
		environ = slices.DeleteFunc(environ, func(old string) bool { return strings.HasPrefix(old, name+"=") })
		environ = append(environ, entry)
	}
	return environ
}

// Variables returns the TF_VAR_ entries as name=value.
func Variables(environ []string) []string {
	var pairs []string
	for _, entry := range environ {
		if pair, ok := strings.CutPrefix(entry, "TF_VAR_"); ok {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}
