package drift

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/access"
	"github.com/tfwarden/tfwarden/internal/diff"
	"github.com/tfwarden/tfwarden/internal/value"
)

// grantsIn returns the part of an outside change that gives access, among what an apply would leave alone.
func grantsIn(resourceType string, left *diff.Node) *diff.Node {
	if left == nil || left.Shape != diff.Object {
		return nil
	}
	var granting []*diff.Node
	for _, attribute := range left.Children {
		if part := grantsInAttribute(resourceType, left.With(attribute)); part != nil {
			granting = append(granting, part.Children...)
		}
	}
	return left.With(granting...)
}

// grantsInAttribute goes by meaning where package access can read it. Elsewhere, whatever is added to access control counts.
func grantsInAttribute(resourceType string, n *diff.Node) *diff.Node {
	if isDroppedPolicy(n.Children[0]) {
		return nil
	}
	controlling := n.Filter(func(leaf diff.Leaf) bool { return controlsAccess(resourceType, leaf) && !leaf.Reordered })
	change := changeOf(resourceType, n)
	switch {
	case widens(change):
		return cmp.Or(controlling, n)
	case controlling == nil || onlyNarrows(resourceType, controlling):
		return nil
	}
	return controlling.Filter(mayGrant)
}

// mayGrant holds for what is added, unless that is a rule that blocks. Of a restriction it holds for the going too.
func mayGrant(leaf diff.Leaf) bool {
	if leaf.After.IsEmpty() {
		return blocks(leaf.Before) || firstAmong(leaf.Path, restrictions) >= 0
	}
	return !leaf.Before.IsNull() || !blocks(leaf.After)
}

// blocks reports whether a firewall's rule says that it refuses what it matches.
func blocks(rule *value.Value) bool {
	action := rule.Get("action")
	return len(action.At(0).Get("block").Elements()) > 0 || strings.HasPrefix(strings.ToLower(action.Str()), "deny")
}

// isDroppedPolicy holds after the code has destroyed the resource that owned a policy, too.
// One that the code still has shows the loss itself.
func isDroppedPolicy(attribute *diff.Node) bool {
	return attribute.Before.Document() != nil && attribute.After.IsEmpty()
}

// onlyNarrows takes a difference that widens nothing. Of a block it may have members that access does not read, so each must narrow.
func onlyNarrows(resourceType string, n *diff.Node) bool {
	const maxPlaces = 20 // each costs a reading of the whole resource
	places := n.Places()
	if n.Children[0].Shape == diff.Document || len(places) == 1 || len(places) > maxPlaces {
		return narrows(changeOf(resourceType, n))
	}
	return !slices.ContainsFunc(places, func(place diff.Leaf) bool {
		alone := n.Filter(func(leaf diff.Leaf) bool { return leaf.Path.Overlaps(place.Path) })
		return !narrows(changeOf(resourceType, alone))
	})
}

// changeOf sets a resource as it is against what it would be without the differences of n.
func changeOf(resourceType string, n *diff.Node) access.Change {
	return access.Change{Type: resourceType, Before: n.Reverted(), After: n.After}
}

func widens(c access.Change) bool {
	return len(access.Widenings(c, func(text string) string { return text })) > 0
}

func narrows(c access.Change) bool {
	return widens(access.Change{Type: c.Type, Before: c.After, After: c.Before})
}
