package diff

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwarden/tfwarden/internal/value"
)

const plantedInCode = "planted-secret-42"

func codeFor(before, after *value.Value) string {
	scrub := func(text string) string { return strings.ReplaceAll(text, plantedInCode, "(sensitive)") }
	for _, side := range []*value.Value{before, after} {
		side.Walk(func(v *value.Value) bool {
			v.SecretKey = strings.Contains(v.Key, plantedInCode)
			return true
		})
	}
	printer := Printer{Scrub: scrub, ScrubKnown: scrub}
	return strings.Join(printer.Code(Real(before, after).Concealed(scrub)), "\n")
}

func TestCodeForTheNewSide(t *testing.T) {
	for name, c := range map[string]struct{ before, after, want string }{
		"a list of scalars, whole": {`{"users":["a"]}`, `{"users":["a","b"]}`, `
users = ["a", "b"]`},
		"text that looks like a template": {`{"s":"a"}`, `{"s":"${b}\n"}`, `
s = "$${b}\n"`},
		"only the changed keys of a map": {`{"tags":{"a":"1","b":"2"}}`, `{"tags":{"a":"1","for":"3","x/y":"4"}}`, `
tags = {
  # remove b
  "for" = "3"
  "x/y" = "4"
  # and 1 other key as before
}`},
		"a block within a block, by its name": {
			`{"spec":[{"container":[{"name":"a","image":"1"},{"name":"b","image":"1"}]}]}`,
			`{"spec":[{"container":[{"name":"a","image":"1"},{"name":"b","image":"2"}]}]}`, `
spec {
  container {
    name  = "b"
    image = "2"
  }
}`},
		"a document": {`{"policy":"{\"a\":1}"}`, `{"policy":"{\"a\":[2]}"}`, `
policy = jsonencode({
  a = [2]
})`},
		"a new document keeps its nulls": {`{"d":""}`, `{"d":"{\"a\":null}"}`, `
d = jsonencode({
  a = null
})`},
		"nothing that stays in a block": {
			`{"origin":[{"path":"a","wait":1,"header":[{"value":"unmarked"}]},{"path":"b","wait":1}]}`,
			`{"origin":[{"path":"a","wait":2,"header":[{"value":"unmarked"}]},{"path":"b","wait":1}]}`, `
# the one with path = "a"
origin {
  wait = 2
}`},
		"nothing that stays in a document": {
			`{"d":"[{\"name\":\"a\",\"image\":1,\"env\":{\"k\":\"unmarked\"}},{}]"}`,
			`{"d":"[{\"name\":\"a\",\"image\":2,\"env\":{\"k\":\"unmarked\"}},{}]"}`, `
d = jsonencode([
  # the one with name = "a"
  {
    image = 2
    # and 2 other keys as before
  },
  # and 1 other element as before
])`},
		"nothing that stays in a long list": {`{"l":["a","b","c","d","e"]}`, `{"l":["a","b","c","d","e","f"]}`, `
l = [
  "f",
  # and 5 other elements as before
]`},
		"nothing that stays in a script": {`{"s":"unmarked\na\n"}`, `{"s":"unmarked\nb\n"}`, `
# s: edit it as the diff shows`},
		"a secret in text": {`{"url":"a"}`, `{"url":"db://` + plantedInCode + `"}`, `
# url: its new value is secret`},
		"a secret in a document": {`{"d":"{\"a\":1}"}`, `{"d":"{\"a\":2,\"b\":\"` + plantedInCode + `\"}"}`, `
d = jsonencode({
  a = 2
  # b: its new value is secret
})`},
		"a long value": {`{"s":""}`, `{"s":"` + strings.Repeat("b ", maxCode) + `"}`, `
# s: its new value is too long to give here`},
	} {
		if diff := cmp.Diff(c.want, "\n"+codeFor(parsed(t, c.before), parsed(t, c.after))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func FuzzCode(f *testing.F) {
	f.Add(`{"r":[{"p":1},{"p":2}]}`, `{"r":[{"p":3,"a b":{"":null}}]}`)
	f.Add(`{"a\nb":1,"m":{"c\nd":1}}`, `{"a\nb":2,"m":{"e":1e400}}`)
	f.Add(`{"r":[{"s":"a\nb"}]}`, `{"r":[]}`)
	f.Add(`{"m":{}}`, `{"m":{"`+plantedInCode+`":"%{if}"}}`)
	f.Fuzz(func(t *testing.T, beforeText, afterText string) {
		before, beforeErr := value.Parse([]byte(beforeText))
		after, afterErr := value.Parse([]byte(afterText))
		if beforeErr != nil || afterErr != nil {
			t.Skip("not JSON")
		}
		code := codeFor(before, after) + "\n"
		if _, diagnostics := hclsyntax.ParseConfig([]byte(code), "code", hcl.InitialPos); diagnostics.HasErrors() {
			t.Errorf("%v\n%s", diagnostics, code)
		}
		if strings.Contains(code, plantedInCode) {
			t.Errorf("the secret is in:\n%s", code)
		}
	})
}
