package testkit

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"
)

// Plan returns the path of a real plan in testdata, such as "mix.tofu".
func Plan(name string) string { return Path("testdata/plans/" + name + ".json") }

// Expected is what is known about a plan in testdata. ExitCode and PlanLine are
// the tool's own; the lists were derived from the JSON by script.
type Expected struct {
	File      string
	Args      []string `json:"plan_args"`
	ExitCode  int      `json:"exit_code"`
	PlanLine  string   `json:"plan_line"`
	NotAPlan  bool     `json:"not_a_plan"`
	Destroyed struct {
		Delete, Replace []string
		Deposed         []struct{ Address string }
	}
	Forgotten, Imported []string
	Moved               []struct{ From, To string }
	Secrets             []string // made-up strings that must never be shown
}

// Plans lists the plans in testdata.
func Plans(t testing.TB) []Expected {
	t.Helper()
	var byFile map[string]Expected
	if err := json.Unmarshal([]byte(Read(t, Plan("expected"))), &byFile); err != nil {
		t.Fatal(err)
	}
	var all []Expected
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		e := byFile[name]
		e.File = Path("testdata/plans/" + name)
		all = append(all, e)
	}
	return all
}

type object = map[string]json.RawMessage

// Scaled returns a plan that repeats a real plan's resources under numbered
// modules until it has at least so many.
func Scaled(t testing.TB, name string, resources int) []byte {
	t.Helper()
	plan := decode[object](t, []byte(Read(t, Plan(name))))
	perCopy := len(decode[[]object](t, plan["resource_changes"]))
	copies := (resources + perCopy - 1) / perCopy
	under := func(list []object, n int, withModule bool) []object {
		moved := make([]object, len(list))
		for i, r := range list {
			moved[i] = maps.Clone(r)
			moved[i]["address"] = encode(t, fmt.Sprintf("module.site[%d].%s", n, decode[string](t, r["address"])))
			if withModule {
				moved[i]["module_address"] = encode(t, fmt.Sprintf("module.site[%d]", n))
			}
		}
		return moved
	}
	for _, key := range []string{"resource_changes", "resource_drift"} {
		list := decode[[]object](t, plan[key])
		all := []object{}
		for n := range copies {
			all = append(all, under(list, n, true)...)
		}
		plan[key] = encode(t, all)
	}
	repeat := func(raw json.RawMessage) json.RawMessage {
		values := decode[object](t, raw)
		list := decode[[]object](t, decode[object](t, values["root_module"])["resources"])
		var modules []object
		for n := range copies {
			modules = append(modules, object{
				"address": encode(t, fmt.Sprintf("module.site[%d]", n)), "resources": encode(t, under(list, n, false)),
			})
		}
		values["root_module"] = encode(t, object{"child_modules": encode(t, modules)})
		return encode(t, values)
	}
	state := decode[object](t, plan["prior_state"])
	state["values"] = repeat(state["values"])
	plan["planned_values"] = repeat(plan["planned_values"])
	plan["prior_state"] = encode(t, state)
	return encode(t, plan)
}

func decode[T any](t testing.TB, data []byte) T {
	t.Helper()
	var v T
	if err := json.Unmarshal(data, &v); err != nil {
		t.Fatal(err)
	}
	return v
}

func encode[T any](t testing.TB, v T) json.RawMessage {
	t.Helper()
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
