package value

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

// same compares a Value with what the standard library makes of the same text.
func same(v *Value, plain any) bool {
	switch plain := plain.(type) {
	case nil:
		return v.Is(Null)
	case bool:
		return v.Is(Bool) && (v.Text == "true") == plain
	case json.Number:
		return v.Is(Number) && v.Text == string(plain)
	case string:
		return v.Is(String) && v.Text == plain
	case []any:
		ok := v.Is(List) && len(v.Items) == len(plain)
		for i := range plain {
			ok = ok && same(v.At(i), plain[i])
		}
		return ok
	case map[string]any:
		ok := v.Is(Object) && len(v.Items) == len(plain)
		for key := range plain {
			ok = ok && same(v.Get(key), plain[key])
		}
		return ok
	}
	return false
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(` {"b": [1, -2.50e3, true, null, {}], "a\"\u00e9": "x\\", "b": "{\"in\": []}"} `))
	f.Add([]byte(strings.Repeat("[", MaxDepth+1) + strings.Repeat("]", MaxDepth+1)))
	f.Add([]byte(`{"a":`))
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := Parse(data)
		if err != nil || len(data) == 0 {
			return
		}
		var plain any
		dec := json.NewDecoder(bytes.NewReader(data))
		dec.UseNumber()
		err = dec.Decode(&plain)
		if err != nil || !same(v, plain) {
			t.Errorf("%q reads as %+v", data, v)
		}
		if again, _ := Parse(data); !Equal(v, again) || !Alike(v, again) || v.Hash() != again.Hash() {
			t.Errorf("%q differs from itself", data)
		}
	})
}

func FuzzPath(f *testing.F) {
	f.Add(`spec[0].labels["a.b\"c"].rule[*]`)
	f.Fuzz(func(t *testing.T, text string) {
		path, err := ParsePath(text)
		if err != nil {
			return
		}
		if again, err := ParsePath(path.String()); err != nil || again.String() != path.String() {
			t.Errorf("%q is spelt %q, which reads as %q, %v", text, path, again, err)
		}
	})
}
