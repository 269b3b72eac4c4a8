package policy

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("needs the installed conftest; run without -short")
	}
}

// conftest returns what the real program finds in a plan, and how many rules it skips.
func conftest(t *testing.T, s Source, plan string, flags ...string) (findings []Finding, excepted int) {
	t.Helper()
	args := append([]string{"test", plan, "--output=json", "--no-fail"}, flags...)
	for flag, values := range map[string][]string{"--policy=": s.Paths, "--data=": s.Data, "--namespace=": s.Namespaces} {
		for _, value := range values {
			args = append(args, strings.Replace(flag+value, "--namespace=*", "--all-namespaces", 1))
		}
	}
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), testkit.Tool(t, "conftest"), args...)
	command.Dir = s.Dir
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("conftest: %v\n%s", err, &stderr)
	}
	type item struct {
		Msg      string
		Metadata struct{ Query, Address string }
	}
	var reports []struct{ Failures, Warnings, Exceptions []item }
	if err := json.Unmarshal(output, &reports); err != nil {
		t.Fatalf("conftest: %v\n%s", err, output)
	}
	for _, report := range reports {
		excepted += len(report.Exceptions)
		for i, one := range slices.Concat(report.Failures, report.Warnings) {
			findings = append(findings, Finding{
				Deny:    i < len(report.Failures),
				Rule:    strings.TrimPrefix(one.Metadata.Query, "data."),
				Message: one.Msg,
				Address: one.Metadata.Address,
			})
		}
	}
	slices.SortFunc(findings, compareFindings)
	return findings, excepted
}

// agree compares the engine with conftest, and returns the number of findings.
func agree(t *testing.T, s Source, plan string, flags ...string) int {
	t.Helper()
	want, excepted := conftest(t, s, plan, flags...)
	got := evaluate(t, load(t, s), testkit.Read(t, plan))
	if diff := cmp.Diff(want, got.Findings); diff != "" || excepted != len(got.Excepted) {
		t.Errorf("%s: conftest skips %d rules, we skip %v; findings (-conftest +ours):\n%s", plan, excepted, got.Excepted, diff)
	}
	return len(want)
}

func TestExamplesAgreeWithConftest(t *testing.T) {
	skipIfShort(t)
	plans, err := filepath.Glob(testkit.Plan("aws-*"))
	if err != nil {
		t.Fatal(err)
	}
	strict := examples()
	strict.Data = []string{filepath.Join(t.TempDir(), "settings.yaml")}
	testkit.Write(t, strict.Data[0], "settings: {allowed_regions: [us-east-1], required_tags: [Project]}")
	for _, s := range []Source{examples(), strict} {
		findings := 0
		for _, plan := range plans {
			findings += agree(t, s, plan)
		}
		if findings == 0 {
			t.Errorf("no findings in %d plans", len(plans))
		}
	}
}

func TestConventionsAgreeWithConftest(t *testing.T) {
	skipIfShort(t)
	packages := tree{
		"p/a.rego":         always + "exception contains [\"x\"]",
		"p/aws/s3.rego":    "package aws.s3\ndeny_x contains \"nested\"",
		"p/.hidden/b.rego": "package aws[\"odd-name\"]\nwarn contains data.lib.text",
		"p/lib.rego":       "package lib\ntext := \"odd\"",
	}
	var named strings.Builder
	for _, name := range strings.Fields("deny deny_a deny_a_B2 violation violation_a warn warn_a denyx deny_ deny__a warning my_deny") {
		fmt.Fprintf(&named, "%s contains %q\n", name, name)
	}
	for name, test := range map[string]struct {
		files                   tree
		data, namespaces, flags []string
	}{
		"suffixes":              {files: inMain(named.String())},
		"exceptions":            {files: inMain(named.String() + `exception contains ["a", "deny"] if input.format_version` + "\n" + `exception contains ["a_B2"] if false`)},
		"exception, bare rules": {files: inMain(named.String() + `exception contains {""}`)},
		"results":               {files: inMain(`deny := ["text", {"msg": "object", "address": input.resource_changes[0].address}]`)},
		"built-in errors":       {files: inMain(`deny contains r.address if { some r in input.resource_changes; not startswith(r.change.after.tags, "a") }`)},
		"some namespaces":       {files: packages, namespaces: []string{"aws.s3", "main"}},
		"all namespaces":        {files: packages, namespaces: []string{"*"}},
		"annotations":           {files: inMain("# METADATA\n# title: T\n# custom: {level: high}\ndeny contains rego.metadata.rule().custom.level if print(input.nothing)")},
		"file":                  {files: inMain(`deny contains concat(",", object.keys(data.conftest.file))`)},
		"line ends":             {files: tree{"p/a.rego": "\ufeffpackage main\r\n\r\n# METADATA\r\n# title: T\r\ndeny contains rego.metadata.rule().title\r\n"}},
		"unit tests": {files: tree{"p/a.rego": always, "p/a_test.rego": `package main
fixture := parse_config_file("plan.json")
test_a if deny with input as parse_config("json", "{}")
test_b if deny with input as parse_combined_config_files(["a.json"]) with http.send as {}`}},
		"data": {data: []string{"d", "e/sub/one.json"}, files: tree{
			"p/a.rego":          "package main\ndeny contains json.marshal([data.top, data.sub, data.single])",
			"d/a.json":          `{"top": {"big": 12345678901234567890}}`,
			"d/b.yml":           "top: {flags: [yes, No, 'on', off], day: 2030-01-01, 443: 010, a: &a {k: 1.5}, b: {<<: *a}}",
			"d/sub/deep/c.yaml": "[1, 2]",
			"d/notes.txt":       "{",
			"e/sub/one.json":    `{"single": 1}`,
		}},
		"YAML corners": {data: []string{"d.yml"}, files: tree{
			"p/a.rego": "package main\ndeny contains json.marshal(data.top)",
			"d.yml":    "top: {twice: 1, twice: 2, 010: a, True: b, base: &base {k: 1}, merged: {k: 2, <<: *base}}",
		}},
		"v0": {flags: []string{"--rego-version=v0"}, files: tree{
			"p/a.rego": `package main
default strict = true
contains(list, item) { list[_] = item }
deny[msg] { r := input.resource_changes[_]; contains(r.change.actions, "delete"); msg := r.address }
warn[{"msg": "old"}] { data.lib.old }
deny_x["skipped"] { true }
exception[rules] { rules := ["x"] }`,
			"p/b.rego":   "package main\nimport future.keywords.in\nviolation[r.type] { some r in input.resource_changes }",
			"p/c.rego":   "package main\nimport rego.v1\ndeny contains \"new\" if strict",
			"p/lib.rego": "package lib\nold := any([re_match(\"a\", \"a\")])",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := test.files.source(t)
			s.Data = test.data
			s.Namespaces = test.namespaces
			if agree(t, s, testkit.Plan("aws-destructive.terraform"), test.flags...) == 0 {
				t.Error("no findings")
			}
		})
	}
}

// conftest takes one syntax for all files, so it has no say in this.
func TestSyntaxesMix(t *testing.T) {
	s := tree{
		"p/new.rego":  "package main\ndeny contains \"new\" if true",
		"p/old.rego":  "package main\ndeny[\"old\"] { true }",
		"p/both.rego": "package main\ndeny contains \"both\" if re_match(\"a\", \"a\")",
	}.source(t)
	if got := evaluate(t, load(t, s), "{}"); len(got.Findings) != 3 {
		t.Errorf("got %+v", got)
	}
}
