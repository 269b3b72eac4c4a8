package volatile

import (
	"cmp"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func rulesOf(t *testing.T, root, text string) Rules {
	t.Helper()
	c, err := config.Parse([]byte(text))
	testkit.NoError(t, err)
	return For(root, c.Volatile)
}

func TestWhatARuleMakesOfAChange(t *testing.T) {
	const (
		old      = `{"id":"1","size":1,"triggers":{"file":"a","timestamp":"1"}}`
		later    = `{"size":1,"triggers":{"file":"a","timestamp":"2"}}`
		forced   = `"replace_paths":[["triggers"]],`
		newID    = `{"id":true}`
		replaced = "delete,create"
	)
	rules := rulesOf(t, ".", "volatile: {address: null_resource.archive, attributes: [triggers.timestamp]}")
	for name, c := range map[string]struct {
		change   testkit.Change
		reason   string
		precious bool
		want     string
	}{
		"the rule alone forces it": {change: testkit.Change{Actions: replaced, After: later, Unknown: newID, ExtraChange: forced}, want: "waives recurs"},
		"and more is updated": {
			change: testkit.Change{Actions: replaced, After: strings.Replace(later, `"size":1`, `"size":2`, 1), ExtraChange: forced}, want: "waives",
		},
		"another trigger too": {change: testkit.Change{Actions: replaced, After: strings.Replace(later, `"a"`, `"b"`, 1), ExtraChange: forced}},
		"another trigger becomes unknown": {
			change: testkit.Change{Actions: replaced, After: `{"size":1,"triggers":{"timestamp":"2"}}`, Unknown: `{"triggers":{"file":true}}`, ExtraChange: forced},
		},
		"all triggers become unknown": {change: testkit.Change{Actions: replaced, After: `{"size":1}`, Unknown: `{"triggers":true}`, ExtraChange: forced}},
		"another attribute forces it": {change: testkit.Change{Actions: replaced, After: later, ExtraChange: `"replace_paths":[["triggers"],["size"]],`}},
		"it is tainted":               {change: testkit.Change{Actions: replaced, After: later, ExtraChange: forced}, reason: "replace_because_tainted"},
		"it is precious":              {change: testkit.Change{Actions: replaced, After: later, ExtraChange: forced}, precious: true},
		"it is deleted":               {change: testkit.Change{Actions: "delete"}},
		"an update of it alone":       {change: testkit.Change{Actions: "update", After: strings.Replace(old, `"1"}`, `"2"}`, 1)}, want: "recurs all"},
		"with what follows from it":   {change: testkit.Change{Actions: "update", After: later, Unknown: newID}, want: "recurs"},
		"an update of something else": {change: testkit.Change{Actions: "update", After: strings.Replace(old, `"id":"1",`, "", 1), Unknown: newID}},
	} {
		c.change.Address = "module.lambda.null_resource.archive[0]"
		c.change.Before = old
		p, err := plan.Read(strings.NewReader(testkit.PlanOf([]testkit.Change{c.change})), nil)
		testkit.NoError(t, err)
		p.Changes[0].Reason = cmp.Or(c.reason, cannotUpdate)
		effect := rules.Apply(p, func(*plan.Change) bool { return c.precious }).ByKey[c.change.Address]
		var got []string
		for i, holds := range []bool{effect.Waives, effect.Recurs, effect.IsAll} {
			if holds {
				got = append(got, []string{"waives", "recurs", "all"}[i])
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOnlyTheRulesThatBothHaveCount(t *testing.T) {
	base := rulesOf(t, "prod", "volatile: [{address: a.b, attributes: [c, d]}, {address: a.b, attributes: e, root: test}]")
	own := rulesOf(t, "prod", "volatile: [{address: a.b, attributes: [d, e], root: ./prod, reason: other words}]")
	both := own.Within(base)
	testkit.Equal(t, len(both), 1)
	testkit.Equal(t, both[0].Path.String(), "d")
}
