package policy

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

const always = "package main\ndeny contains \"no\"\n"

func TestLoadFailsClosed(t *testing.T) {
	tests := map[string]struct {
		files                   tree
		paths, data, namespaces []string
		want                    []string
	}{
		"syntax error in v1":  {files: inMain("deny contains 1 if true\n\ndeny contains 2 if { ) }"), want: []string{"syntax error", "`p/a.rego:4`"}},
		"syntax error in v0":  {files: inMain("deny[1] { true }\n\ndeny[2] { ) }"), want: []string{"syntax error", "`p/a.rego:4`"}},
		"syntax error, test":  {files: tree{"p/a.rego": always, "p/a_test.rego": "package main\n}"}, want: []string{"`p/a_test.rego:2`"}},
		"empty file":          {files: tree{"p/a.rego": ""}, want: []string{"`p/a.rego`", "empty module"}},
		"unsafe variable":     {files: inMain("deny contains msg if true"), want: []string{"do not compile", "msg is unsafe", "`p/a.rego:2`"}},
		"unknown function":    {files: inMain("deny contains data.lib.f(1)"), want: []string{"undefined function", "`p/a.rego:2`"}},
		"no path":             {paths: []string{}, want: []string{"no policy is given"}},
		"missing path":        {files: tree{"p/a.rego": always}, paths: []string{"p", "q"}, want: []string{"`q` does not exist", "`policy`"}},
		"no Rego file":        {files: tree{"p/a.txt": always}, want: []string{"no `.rego` file at `p`"}},
		"misspelt package":    {files: tree{"p/a.rego": "package mian\ndeny contains 1"}, want: []string{"package `main`", "Did you mean `mian`?"}},
		"one misspelt file":   {files: tree{"p/a.rego": always, "p/b.rego": "package mian\ndeny contains 1"}, want: []string{"`mian.deny` at `p/b.rego:2` would never run"}},
		"misspelt namespace":  {files: tree{"p/a.rego": always}, namespaces: []string{"*", "network"}, want: []string{"`network`", "are in `main`"}},
		"no rule":             {files: inMain(""), want: []string{"`main` has no `deny`"}},
		"misspelt rule":       {files: inMain("denny contains 1\nexception contains [\"\"]"), want: []string{"`main` has no `deny`"}},
		"no rule anywhere":    {files: inMain("allow := true"), namespaces: []string{"*"}, want: []string{"no policy package has"}},
		"rule is a function":  {files: inMain("deny(x) := x"), want: []string{"`main.deny` at `p/a.rego:2` is a function"}},
		"missing data":        {files: tree{"p/a.rego": always}, data: []string{"d"}, want: []string{"`d` does not exist", "`policy-data`"}},
		"no data file":        {files: tree{"p/a.rego": always, "d.toml": ""}, data: []string{"d.toml"}, want: []string{"file at `d.toml`"}},
		"bad JSON":            {files: tree{"p/a.rego": always, "d.json": "{\n,}"}, data: []string{"d.json"}, want: []string{"`d.json` does not parse", "line 2"}},
		"bad YAML":            {files: tree{"p/a.rego": always, "d.yml": "a: 1\nb: [\n"}, data: []string{"d.yml"}, want: []string{"`d.yml` does not parse", "line"}},
		"data is a list":      {files: tree{"p/a.rego": always, "d.yml": "[1]"}, data: []string{"d.yml"}, want: []string{"not an object"}},
		"data is given twice": {files: tree{"p/a.rego": always, "d/a.yml": "a: {b: 1}", "d/b.yml": "a: {b: 2}"}, data: []string{"d"}, want: []string{"`d/b.yml` sets `data.a.b`"}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			s := test.files.source(t)
			s.Data = test.data
			s.Namespaces = test.namespaces
			if test.paths != nil {
				s.Paths = test.paths
			}
			_, err := Load(t.Context(), s)
			wantError(t, err, test.want...)
			t.Log(err)
		})
	}
}

func TestBuiltinsThatReachOutsideAreRefused(t *testing.T) {
	const send = `http.send({"method": "get", "url": "http://127.0.0.1:1"})`
	for _, test := range []struct{ builtin, rules string }{
		{"http.send", `deny contains ` + send},
		{"http.send", "deny contains f(1)\nf(_) := 1 if false else := " + send},
		{"http.send", "deny contains 1\nexception contains [" + send + ".body]"},
		{"http.send", "deny contains x if { x := count({}) with count as http.send }"},
		{"http.send", `deny contains $"{` + send + `}"`},
		{"net.lookup_ip_addr", `deny contains net.lookup_ip_addr("localhost")`},
		{"opa.runtime", `deny contains opa.runtime().env.HOME`},
		{"opa.runtime", `deny contains data.lib[input.name]`},
		{"json.match_schema", `deny contains json.match_schema({}, {})`},
		{"json.verify_schema", `deny contains json.verify_schema({})`},
		{"parse_config", `deny contains parse_config("yaml", "")`},
		{"parse_config_file", `deny contains parse_config_file("a.yml")`},
		{"parse_combined_config_files", `deny contains parse_combined_config_files(["a.yml"])`},
	} {
		t.Run(test.builtin, func(t *testing.T) {
			files := inMain(test.rules)
			files["p/lib.rego"] = "package lib\nenvironment := opa.runtime()"
			_, err := Load(t.Context(), files.source(t))
			wantError(t, err, "`"+test.builtin+"` at `p/", "not available")
		})
	}
}

func TestLinkedFoldersAreReadOnce(t *testing.T) {
	s := tree{"shared/a.rego": always + "default x := 1", "p/README": ""}.source(t)
	for link, target := range map[string]string{"p/shared": "../shared", "p/loop": ".", "p/dangling": "nowhere"} {
		if err := os.Symlink(target, filepath.Join(s.Dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	for _, paths := range [][]string{{"p"}, {"p", filepath.Join(s.Dir, "shared"), "./shared/a.rego"}} {
		s.Paths = paths
		if got := evaluate(t, load(t, s), "{}"); len(got.Findings) != 1 {
			t.Errorf("%v gives %+v", paths, got)
		}
	}
}

func TestFilesWithAByteOrderMarkAreRead(t *testing.T) {
	files := tree{
		"p/a.rego": "package main\ndeny contains concat(\"é\", [data.a, data.b])\n",
		"d/a.json": `{"a": "ä"}`,
		"d/b.yaml": "b: ö\n",
	}
	for name, saveAs := range map[string]encoding.Encoding{
		"UTF-8":     unicode.UTF8BOM,
		"UTF-16 LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16 BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		saved := tree{}
		for path, content := range files {
			encoded, err := saveAs.NewEncoder().String(content)
			if err != nil {
				t.Fatal(err)
			}
			saved[path] = encoded
		}
		s := saved.source(t)
		s.Data = []string{"d"}
		got := evaluate(t, load(t, s), "{}").Findings
		if len(got) != 1 || got[0].Message != "äéö" {
			t.Errorf("%s gives %+v", name, got)
		}
	}
}
