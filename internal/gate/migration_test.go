package gate

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/review"
)

// holding is a state with one bucket of that name and those attributes, and a data source.
func holding(t *testing.T, name, attributes string) plan.Inventory {
	t.Helper()
	inventory, err := plan.ReadInventory([]byte(`{"resources":[
		{"mode":"data","type":"a_region","name":"` + name + `","instances":[{"attributes":{"id":"` + name + `"}}]},
		{"mode":"managed","type":"aws_bucket","name":"` + name + `","instances":[{"attributes":` + attributes + `}]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	return inventory
}

func TestAnotherClustersStateIsNoCopy(t *testing.T) {
	for name, shape := range map[string]string{
		"a Kubernetes object": `{"id":"web/api","metadata": [ {"generation":%d,"uid":"%d"} ]}`,
		"a Helm 2 release":    `{"id":"api","metadata":[{"revision":%d,"first_deployed":%d}]}`,
		"a Helm 3 release":    `{"id":"api","metadata":{"revision":%d,"first_deployed":%d}}`,
		"a Vault mount":       `{"id":"kv","metadata":"text %d","accessor":"kv_%d"}`,
	} {
		state := func(revision, mark int) plan.Inventory { return holding(t, "api", fmt.Sprintf(shape, revision, mark)) }
		if migrated, what := IsMigration(Relocation{Old: state(1, 1), New: state(2, 1)}); !migrated {
			t.Errorf("%s, updated since the copy: %s", name, what)
		}
		if migrated, what := IsMigration(Relocation{Old: state(1, 1), New: state(1, 2)}); migrated {
			t.Errorf("%s of the same name elsewhere: %s", name, what)
		}
	}
}

func TestIsMigration(t *testing.T) {
	old := holding(t, "logs", `{"id":"logs","arn":"account-1"}`)
	replaced := holding(t, "logs", `{"id":"other"}`)
	role := holding(t, "reader", `{"id":"reader"}`)
	namesake := holding(t, "reader", `{"id":"reader","login":true}`)
	var (
		applied   = review.StateMarks{WasApplied: true}
		refused   = review.StateMarks{WasCopy: true}
		recovered = review.StateMarks{WasCopy: true, WasApplied: true}
	)
	for name, c := range map[string]struct {
		relocation Relocation
		says       string
	}{
		"a copy":                                   {Relocation{Old: old, New: old}, "a migration"},
		"a copy, renamed since":                    {Relocation{Old: old, New: holding(t, "audit", `{"id":"logs","arn":"account-1"}`)}, "a migration"},
		"the old one is gone":                      {Relocation{New: old}, "a migration"},
		"the same addresses, and no ids":           {Relocation{Old: holding(t, "a", "{}"), New: holding(t, "a", `{"b":1}`)}, "a name does not show"},
		"an empty state":                           {Relocation{Old: old}, "is empty"},
		"an empty one after a rename":              {Relocation{RenamedFrom: "prod"}, "renames the root from `prod`"},
		"another object":                           {Relocation{Old: old, New: replaced}, "lacks `aws_bucket.logs`"},
		"the same file of names":                   {Relocation{Old: role, New: role}, "a migration"},
		"the same names":                           {Relocation{Old: role, New: namesake}, "a name does not show"},
		"names that were a copy before a recovery": {Relocation{Old: role, New: namesake, Marks: recovered}, "a migration"},
		"a copy that a recovery added to":          {Relocation{Old: old, New: old, Marks: recovered}, "a migration"},
		"a copy that a recovery changed":           {Relocation{Old: old, New: replaced, Marks: recovered}, "a migration"},
		"a copy that something else changed":       {Relocation{Old: old, New: replaced, Marks: refused}, "lacks"},
		"never a copy, and applied":                {Relocation{Old: old, New: replaced, Marks: applied}, "lacks"},
		"another account's":                        {Relocation{Old: old, New: holding(t, "logs", `{"id":"logs","arn":"account-2"}`)}, "lacks"},
		"no way to compare":                        {Relocation{New: old, Unread: errors.New("access was denied")}, "because access was denied"},
	} {
		migrated, what := IsMigration(c.relocation)
		if migrated != (c.says == "a migration") || !strings.Contains(what, c.says) {
			t.Errorf("%s: got %t, %q", name, migrated, what)
		}
	}
}
