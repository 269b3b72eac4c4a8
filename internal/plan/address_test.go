package plan

import (
	"strings"
	"testing"
)

func TestADriftEntryWithoutAnAddress(t *testing.T) {
	read := func(list, members string) (*Plan, error) {
		return Read(strings.NewReader(`{"format_version": "0.2", "terraform_version": "1.0.0", "planned_values": {}, "`+list+
			`": [{"mode": "managed", "type": "t", `+members+`, "change": {"actions": ["update"]}}]}`), nil)
	}
	for members, want := range map[string]string{
		`"name": "a"`:                   `t.a`,
		`"name": "a", "index": null`:    `t.a`,
		`"name": "a", "index": 0`:       `t.a[0]`,
		`"name": "a", "index": "0"`:     `t.a["0"]`,
		`"name": "a", "address": "t.b"`: `t.b`,
		`"module_address": "module.m[1]", "name": "a", "index": "\u003c\""`: `module.m[1].t.a["<\""]`,
	} {
		p, err := read("resource_drift", members)
		if err != nil {
			t.Fatalf("%s: %v", members, err)
		}
		if p.Drift[0].Address != want {
			t.Errorf("%s: got %s, want %s", members, p.Drift[0].Address, want)
		}
	}
	for list, members := range map[string]string{"resource_drift": `"index": 0`, "resource_changes": `"name": "a"`} {
		_, err := read(list, members)
		if err == nil || !strings.Contains(err.Error(), "no address") {
			t.Errorf("%s with %s: got %v", list, members, err)
		}
	}
}
