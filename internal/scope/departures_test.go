package scope

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// state reads "NAME@PATH BACKEND SETTING=VALUE ...", in which the backend "-" is none.
func state(text string) State {
	words := strings.Fields(text)
	name, path, _ := strings.Cut(words[0], "@")
	entry := config.Root{Name: name, Path: cmp.Or(path, name)}
	backend := roots.Backend{Type: strings.Trim(words[1], "-"), Settings: map[string]cty.Value{}}
	for _, setting := range words[2:] {
		key, value, _ := strings.Cut(setting, "=")
		if key == "workspace" {
			entry.Workspace = value
		} else {
			backend.Settings[key] = cty.StringVal(value)
		}
	}
	return State{Root: roots.New(entry), Backend: backend}
}

func states(text string) []State {
	var all []State
	for one := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' }) {
		all = append(all, state(one))
	}
	return all
}

func TestWhatBecomesOfEachState(t *testing.T) {
	for name, c := range map[string]struct{ before, now, want string }{
		"nothing":             {"a s3 key=a", "a s3 key=a", ""},
		"a new root":          {"", "a s3 key=a", ""},
		"other credentials":   {"a s3 key=a profile=x", "a s3 key=a role_arn=y", ""},
		"a new way to lock":   {"a s3 key=a dynamodb_table=t", "a s3 key=a use_lockfile=true", ""},
		"a new password":      {"a http address=https://u:old@h/a", "a http address=https://u:new@h/a", ""},
		"the default, said":   {"a s3 key=a", "a s3 key=a workspace=default", ""},
		"its first backend":   {"a -", "a s3 key=a", ""},
		"another key":         {"a s3 key=a", "a s3 key=b", "a moves: key"},
		"another server":      {"a s3 key=a endpoint=x", "a s3 key=a endpoint=y", "a moves: endpoint"},
		"another kind":        {"a s3 key=a", "a gcs prefix=a", "a moves: backend"},
		"its backend lost":    {"a s3 key=a", "a -", "a moves: backend"},
		"another workspace":   {"a s3 key=a", "a s3 key=a workspace=blue", "a moves: workspace"},
		"and so another name": {"a s3 key=a", "a:blue@a s3 key=a workspace=blue", "a:blue moves: workspace"},
		"two swapped":         {"a s3 key=a; b s3 key=b", "a s3 key=b; b s3 key=a", "a moves: key; b moves: key"},
		"deleted":             {"a s3 key=a", "", "a is removed"},
		"one of two dropped":  {"a@app s3 key=a; b@app s3 key=b", "a@app s3 key=a", "b is removed"},
		"renamed":             {"a@app s3 key=a", "b@app s3 key=a", "b was a"},
		"in a new directory":  {"a s3 key=a", "b s3 key=a", "b was a"},
		"into its module":     {"a s3 key=a; m -", "m s3 key=a", "m was a"},
		"either of two":       {"a s3 key=k", "b s3 key=k; c s3 key=k", "b was a; c was a"},
		"under the same name": {"a@old s3 bucket=x", "a@new s3 bucket=x", "a was a"},
		"with a local state":  {"a local", "b local", "a is removed"},
		"with no key to tell": {"a s3 bucket=x", "b s3 bucket=x", "a is removed"},
	} {
		found := findDepartures(states(c.before), states(c.now))
		var got []string
		for _, move := range found.Moves {
			got = append(got, move.To.Name+" moves: "+strings.Join(move.Differs, ", "))
		}
		for _, rename := range found.Renames {
			got = append(got, rename.To.Name+" was "+rename.From.Root.Name)
		}
		for _, removal := range found.Removed {
			got = append(got, removal.From.Root.Name+" is removed")
		}
		slices.Sort(got)
		if text := strings.Join(got, "; "); text != c.want {
			t.Errorf("%s: got %q, want %q", name, text, c.want)
		}
	}
}
