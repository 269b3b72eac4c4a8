package diff

import (
	"testing"

	"github.com/tfwarden/tfwarden/internal/value"
)

func TestRevertedTakesBackOnlyWhatTheTreeStillHas(t *testing.T) {
	before := parsed(t, `{"n":1,"gone":true,"l":["a","b"],"r":[{"name":"x","p":1,"q":1}]}`)
	after := parsed(t, `{"n":2,"new":true,"l":["b","c"],"r":[{"name":"x","p":2,"q":2}]}`)
	for dropped, want := range map[string]string{
		"none": `{"n":1,"gone":true,"l":["b","a"],"r":[{"name":"x","p":1,"q":1}]}`,
		"n":    `{"n":2,"gone":true,"l":["b","a"],"r":[{"name":"x","p":1,"q":1}]}`,
		"l":    `{"n":1,"gone":true,"l":["b","c"],"r":[{"name":"x","p":1,"q":1}]}`,
		"q":    `{"n":1,"gone":true,"l":["b","a"],"r":[{"name":"x","p":1,"q":2}]}`,
	} {
		rest := Real(before, after).Without(func(_, child *Node) bool { return child.Step.Key == dropped })
		if !value.Alike(rest.Reverted(), parsed(t, want)) {
			t.Errorf("without %s: got %s, want %s", dropped, expression(rest.Reverted(), true), want)
		}
	}
}

func TestATreeWithoutItsOnlyDifferenceIsNil(t *testing.T) {
	n := Real(parsed(t, `{"r":[{"name":"x","p":1}]}`), parsed(t, `{"r":[{"name":"x","p":2}]}`))
	if rest := n.Without(func(_, child *Node) bool { return child.Step.Key == "p" }); rest != nil {
		t.Errorf("got %v", rest.Leaves())
	}
}
