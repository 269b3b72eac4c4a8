package policy

import (
	"context"
	"fmt"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/tfwarden/tfwarden/internal/prose"
)

// exceptions returns the suffixes of the rules that a namespace skips for this plan.
func (run evaluation) exceptions(ctx context.Context, n namespace) (map[string]bool, error) {
	suffixes := map[string]bool{}
	if n.exception == nil {
		return suffixes, nil
	}
	value, err := run.value(ctx, *n.exception)
	if err != nil || value == nil {
		return suffixes, err
	}
	misshapen := fmt.Errorf("the policy rule %s%s does not give lists of rule names. "+
		"To skip `deny_public`, write `exception contains [\"public\"] if ...`",
		prose.Code(n.exception.name), atLocation(n.exception.location))
	lists, ok := members(value)
	if !ok {
		return nil, misshapen
	}
	for _, list := range lists {
		names, ok := members(list)
		if !ok {
			return nil, misshapen
		}
		for _, name := range names {
			if suffix, ok := name.(ast.String); ok {
				suffixes[string(suffix)] = true
			}
		}
	}
	return suffixes, nil
}

// members returns the values in a collection, and whether it is one.
func members(collection ast.Value) ([]ast.Value, bool) {
	var values []ast.Value
	add := func(term *ast.Term) { values = append(values, term.Value) }
	switch collection := collection.(type) {
	case ast.Set:
		collection.Foreach(add)
	case *ast.Array:
		collection.Foreach(add)
	case ast.Object:
		collection.Foreach(func(_, value *ast.Term) { add(value) })
	default:
		return nil, false
	}
	return values, true
}
