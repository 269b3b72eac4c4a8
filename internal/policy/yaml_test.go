package policy

import (
	"encoding/json"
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

func TestAnEmptyYAMLFileAddsNoData(t *testing.T) {
	for _, text := range []string{"", "\n", "# a comment\n", "---\n", "null"} {
		data := document{}
		err := addFile(data, file{name: "d/sub/a.yaml", folders: []string{"sub"}, content: []byte(text)})
		if err != nil || len(data) > 0 {
			t.Errorf("%q gives %v, %v", text, data, err)
		}
	}
}
