package config

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestAConfigReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "guard:\n  protect:\n    - a.*\n  protect-stateful: true\n" +
		"allow:\n  - {root: envs/prod, address: b.c, reason: x}\n  - {address: d.e}\n"
	want := &Config{
		Guard: Guard{Protect: []string{"a.*"}, ProtectStateful: true},
		Allow: []Allow{{Root: "envs/prod", Address: "b.c", Reason: "x"}, {Address: "d.e"}},
	}
	for name, text := range map[string]string{
		"clean":            clean,
		"BOM and CRLF":     "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"one string":       strings.Replace(clean, "\n    - a.*", " a.*", 1),
		"yes":              strings.Replace(clean, "true", "yes", 1),
		"document markers": "# ours\n---\n" + clean + "---\n",
		"pasted twice":     "allow:\n" + strings.Replace(clean, "  - {address", "drift:\nallow:\n  - {address", 1),
	} {
		got, err := Parse([]byte(text))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
	for _, text := range []string{"", "# nothing yet\n", "---\n", "guard:\nallow:\n"} {
		if got, err := Parse([]byte(text)); err != nil || got.Guard.Protect != nil || len(got.Allow) > 0 {
			t.Errorf("%q: %v, %v", text, got, err)
		}
	}
}

func TestErrorsGiveTheLineAndTheRemedy(t *testing.T) {
	for text, want := range map[string]string{
		"guard:\n  protcet: [a]":                                  "line 2: `guard` has no key `protcet`. Did you mean `protect`?",
		"drift: {unmanaged: {ignore: [{name: a}]}}":               "needs a `type`",
		"drift: {unmanaged: {ignore: [{type: a_b.c}]}}":           "`a_b.c` is not a resource type",
		"guard:\n  max_replace: 1":                                "Did you mean `max-replace`?",
		"protect: [a]":                                            "line 1: the file has no key `protect`. It takes `version`, `guard`",
		"guard:\n  max-destroy: -1":                               "line 2: `max-destroy` must be a whole number",
		"guard:\n  max-destroy: 1.5":                              "must be a whole number",
		"guard:\n  protect-stateful: maybe":                       "must be `true` or `false`",
		"guard:\n  protect:\n  - a\n  -\n":                        "line 4: `protect` has an empty item",
		"guard:\n  protect: [*.db]":                               "put quotes around",
		"guard:\n  protect: [a.a]\n  protect: [b.b]":              "already defined",
		"guard:\n  protect: module.db":                            "write `module.db.*`",
		"guard:\n\tprotect: a.b":                                  "with spaces",
		"guard:\n  approvers: org/team":                           "is a team",
		"allow:\n  - aws_sns_topic.old":                           "line 2: an item of `allow` must be `key: value` pairs, with `root`, `pull-request`",
		"allow:\n  - reason: x":                                   "line 2: an `allow` entry needs either",
		"allow:\n  - {address: a.b, removed: true}":               "needs either",
		"allow: {address: a.b, addresses: [c.d]}":                 "needs either",
		"allow: {under: module.a}":                                "`under` and a `count` of 1 or more go together",
		"allow: {address: a.b, count: 2}":                         "go together",
		"allow: {under: 'module.a.*', count: 2}":                  "is no module or resource",
		"allow: {under: aws_instance, count: 2}":                  "is no module or resource",
		"volatile: {address: a.b}":                                "needs `attributes`",
		"volatile: {attributes: c}":                               "needs an `address`",
		"volatile: {address: module.a, attributes: c}":            "write `module.a.*`",
		"mask: ['a(']":                                            "line 1: an item of `mask`: error parsing regexp",
		"drift:\n  ignore:\n    - attributes: [a]":                "needs an `address`",
		"drift:\n  ignore:\n    - {address: a, attributes: []}":   "`attributes` is empty",
		"drift:\n  ignore:\n    - {address: a, attributes: 'a['}": "not an attribute path",
		"roots:\n  - name: x":                                     "needs a `path`",
		"roots: {path: a, workspace: b, workspaces: c}":           "`workspace` or `workspaces`, not both",
		"roots: {path: a, workspaces: []}":                        "`workspaces` is empty",
		"roots: {path: a, workspaces: 'b, c'}":                    "not one workspace's name",
		"roots: {path: a, workspaces: [b, b]}":                    "has `b` twice",
		"discover:\n  exclude:\u00a0a\n  b: c":                    "non-breaking space",
		"discover: maybe":                                         "`discover` must be `key: value` pairs, with `exclude`",
		"discover:\n  exlude: a":                                  "Did you mean `exclude`?",
		"discover: {exclude: 'a['}":                               "`a[` in `exclude` is not a valid glob",
		"discover: {exclude: '!a'}":                               "negates nothing",
		"discover: {exclude: /a}":                                 "starts with `/`",
		"discover: {exclude: 'a\\b'}":                             "has a backslash",
		"discover: {exclude: ''}":                                 "has an empty item",
		"discover:\nroots:\n- {path: 'a/*', name: b}":             "line 3: `a/*` can match several roots",
		"roots:\n- {path: 'a/{b'}\ndiscover:":                     "line 2: `a/{b` in `path` is not a valid glob",
		"version: 2":                                              "Upgrade tfwarden",
		"- a":                                                     "the file must be `key: value` pairs",
		"guard: {}\n---\nallow: []":                               "line 3: a second document",
		"#" + strings.Repeat("x", MaxBytes):                       "limit of 1 MiB",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
}

// schema is the part of JSON Schema that the file needs.
type schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        []string           `json:"type,omitempty"`
	Minimum     *int               `json:"minimum,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Additional  json.RawMessage    `json:"additionalProperties,omitempty"`
	Items       *schema            `json:"items,omitempty"`
}

func schemaOf(t reflect.Type) *schema {
	switch {
	case isText(t):
		return &schema{Type: []string{"string"}}
	case t.Kind() == reflect.Bool:
		return &schema{Type: []string{"boolean"}}
	case isSwitch(t):
		section := schemaOf(t.Elem())
		section.Type = append(section.Type, "boolean")
		return section
	case t.Kind() == reflect.Int || t.Kind() == reflect.Pointer:
		return &schema{Type: []string{"integer"}, Minimum: new(int)}
	case t.Kind() == reflect.Map:
		return &schema{Type: []string{"object"}, Additional: json.RawMessage(`{"type":["string","number","boolean"]}`)}
	case t.Kind() == reflect.Slice && isText(t.Elem()):
		return &schema{Type: []string{"array", "string", "null"}, Items: schemaOf(t.Elem())}
	case t.Kind() == reflect.Slice:
		return &schema{Type: []string{"array", "null"}, Items: schemaOf(t.Elem())}
	}
	s := &schema{Type: []string{"object", "null"}, Properties: map[string]*schema{}, Additional: json.RawMessage("false")}
	for i, key := range keys(t) {
		s.Properties[key] = schemaOf(t.Field(i).Type)
		s.Properties[key].Description = t.Field(i).Tag.Get("doc")
		if t.Field(i).Tag.Get("required") != "" {
			s.Required = append(s.Required, key)
		}
	}
	return s
}

func TestTheSchemaMatchesTheCode(t *testing.T) {
	s := schemaOf(reflect.TypeFor[Config]())
	s.Dialect = "http://json-schema.org/draft-07/schema#"
	s.Title = ".tfwarden.yml"
	data, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	testkit.Golden(t, testkit.Path("docs/tfwarden.schema.json"), string(data)+"\n")
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("guard: &g {protect: a, max-destroy: 1}\nallow: [{address: a}]\nallow:\nmask: x\n" +
		"drift: {ignore: {address: a, attributes: 'b[0].c'}}"))
	f.Add([]byte("roots:\n- &r {path: a, matrix: {b: c}}\n- {<<: *r, name: d}\n- &s {<<: *s}"))
	f.Add([]byte("discover: {exclude: a/**}\nroots: {path: 'b/*', workspaces: [c, d]}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := Parse(data)
		if err != nil {
			return
		}
		for _, pattern := range c.Mask {
			pattern.MatchString("x")
		}
		for _, ignore := range c.Drift.Ignore {
			for _, attribute := range ignore.Attributes {
				if len(attribute.Path) == 0 {
					t.Error("an empty path")
				}
			}
		}
	})
}
