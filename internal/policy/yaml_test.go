package policy

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestYAMLIsReadAsJSON(t *testing.T) {
	for text, want := range map[string]string{
		"a: [yes, No, 'on', off]": `{"a":[true,false,"on",false]}`,
		"day: 2030-01-01":         `{"day":"2030-01-01"}`,
		"443: 010":                `{"443":8}`,
		"big: 9007199254740993":   `{"big":9007199254740993}`,
		"a: 1\na: 2":              `{"a":2}`,
		"a: 1\n---\nb: 2":         `{"a":1}`,
	} {
		value, err := decodeYAML([]byte(text))
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		got, err := json.Marshal(value)
		if err != nil || string(got) != want {
			t.Errorf("%q gives %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestAnEmptyDataFileIsAnError(t *testing.T) {
	for name, texts := range map[string][]string{
		"a.yaml": {"", "\n", "# a comment\n", "---\n", "null", "~"},
		"a.json": {"", " \n", "null"},
	} {
		for _, text := range texts {
			err := addFile(document{}, file{name: name, folders: []string{"sub"}, content: []byte(text)})
			if err == nil || !strings.HasPrefix(err.Error(), "is empty") {
				t.Errorf("%s with %q gives %v", name, text, err)
			}
		}
	}
}

func TestAYAMLErrorQuotesNoValue(t *testing.T) {
	for text, want := range map[string]string{
		"a: !!int hunter2":        "a tag",
		"a: *hunter2":             "an anchor",
		"a: &hunter2 [*hunter2]":  "an anchor",
		"? [hunter2]\n: b":        "a key",
		"~: hunter2":              "a key",
		"a: hunter2: b":           "mapping values are not allowed",
		"a: b\nc: \"hunter2\\q\"": "line 2",
	} {
		_, err := decodeYAML([]byte(text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}
