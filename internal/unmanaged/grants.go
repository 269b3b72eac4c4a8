package unmanaged

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/access"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/value"
)

// This file says what an unmanaged object gives the managed resource that it belongs to.

// showsAsNew reports whether the plan has the child among its parent's outside changes.
// Once an apply has stored it there, no plan shows it any more.
func (h holder) showsAsNew(child object) bool {
	_, isNew := findCopy(h.newCopies(h.mirroredTypeOf(child)), child)
	return isNew
}

// widenings is empty for a policy that is known to allow nothing.
func (h holder) widenings(child object, secrets *secret.Set) []result.Widening {
	attributes := child.given
	document := h.policyOf(child, secrets)
	if document != nil {
		members := append(slices.Clone(attributes.Items), *document)
		slices.SortFunc(members, func(a, b value.Value) int { return strings.Compare(a.Key, b.Key) })
		attributes = &value.Value{Kind: value.Object, Items: members}
	}
	widenings := access.Widenings(access.Change{Type: child.resourceType, After: attributes}, secrets.Scrub)
	for i := range widenings {
		widenings[i].Ordinary = false // its parent is not new
	}
	if len(widenings) > 0 || document != nil {
		return widenings
	}
	text := fmt.Sprintf(childTypes[child.resourceType].grants, prose.Code(secrets.Scrub(child.parent)))
	return []result.Widening{{Level: result.AccessUnknown, Text: text}}
}

// policyOf returns the parent's copy of a policy, or nil if there is none that may be quoted.
func (h holder) policyOf(child object, secrets *secret.Set) *value.Value {
	c, _ := findCopy(h.mirroredTypeOf(child).copiesIn(h.resource.Values()), child)
	policy := c.document
	if policy.Document() == nil || secrets.ScrubKnown(policy.Text) != policy.Text {
		return nil
	}
	return policy
}
