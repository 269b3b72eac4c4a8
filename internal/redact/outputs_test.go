package redact

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfwarden/tfwarden/internal/secret"
)

func TestAnOutputIsKeptAsItIsOrLeftOutWhole(t *testing.T) {
	secrets := &secret.Set{}
	secrets.Add(knownSecret)
	for name, c := range map[string]struct {
		raw  string
		kept bool
	}{
		"text":          {`"https://example.test/a"`, true},
		"number":        {`1.50`, true},
		"nothing":       {`null`, true},
		"object":        {`{"b": [1, true], "a": "x"}`, true},
		"secret_arn":    {`"arn:aws:secretsmanager:eu-west-1:1:x"`, true},
		"db_password":   {`"q7z"`, false},
		"copy":          {`"` + knownSecret + `"`, false},
		"deep_copy":     {`{"a":[{"b":"is ` + knownSecret + `"}]}`, false},
		"copy_as_a_key": {`{"` + knownSecret + `":1}`, false},
		"named_inside":  {`{"user":"u","password":"q7z"}`, false},
		"in_a_url":      {`"postgres://u:q7z@db/x"`, false},
		"in_json":       {`"{\"env\":[{\"name\":\"API_TOKEN\",\"value\":\"q7z\"}]}"`, false},
		"in_a_script":   {`"set -e\nlogin ` + knownSecret + `\n"`, false},
		"malformed":     {`{"a":`, false},
	} {
		outputs := Redactor{Secrets: secrets}.Outputs(map[string]jsontext.Value{name: jsontext.Value(c.raw)})
		got, kept := outputs[name]
		if kept != c.kept {
			t.Errorf("%s: kept is %v", name, kept)
		}
		if kept && string(got) != c.raw {
			t.Errorf("%s: %s became %s", name, c.raw, got)
		}
	}
}
