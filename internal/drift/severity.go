package drift

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/diff"
	"github.com/tfwarden/tfwarden/internal/memo"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/value"
)

var isAccessType = memo.Func(accessTypes.match)

var accessAttributesOf = memo.Func(func(resourceType string) patterns {
	var names patterns
	for _, row := range accessAttributes {
		if row.types.match(resourceType) {
			names += " " + row.names
		}
	}
	return names
})

// controlsAccess reports whether a changed place grants or denies access.
func controlsAccess(resourceType string, leaf diff.Leaf) bool {
	if len(leaf.Path) == 0 {
		return false
	}
	names := accessAttributesOf(resourceType)
	if at := firstAmong(leaf.Path, cosmeticAttributes); at >= 0 { // only a label that is in the table does
		isWholeMap := at == len(leaf.Path)-1
		return isAccessLabel(leaf.Path[at:], names) || isWholeMap && hasAccessLabel(leaf, names)
	}
	top := leaf.Path[0].Key
	switch {
	case firstAmong(leaf.Path, names) >= 0:
		return true
	case top == "policy":
		return !notAccessPolicies.match(resourceType)
	}
	return isAccessType(resourceType) && grantAttributes.match(top)
}

// isAccessLabel takes a path that starts at a cosmetic attribute. A tag that is merely called acl is none.
func isAccessLabel(path value.Path, names patterns) bool {
	return names.match(path[0].Key) || len(path) > 1 && isQualifiedAmong(path[1].Key, names)
}

func hasAccessLabel(leaf diff.Leaf, names patterns) bool {
	found := false
	value.Members(leaf.Before, leaf.After, func(key string, a, b *value.Value) {
		found = found || isQualifiedAmong(key, names) && !value.Alike(a, b)
	})
	return found
}

func isQualifiedAmong(key string, names patterns) bool {
	return strings.Contains(key, "/") && names.match(key)
}

func isCosmetic(resourceType string, leaf diff.Leaf) bool {
	return firstAmong(leaf.Path, cosmeticAttributes) >= 0 && !controlsAccess(resourceType, leaf)
}

// firstAmong returns the position of the first step with one of the names, or -1.
func firstAmong(path value.Path, names patterns) int {
	at := slices.IndexFunc(path, func(s value.Step) bool { return !s.IsIndex && (payloads.match(s.Key) || names.match(s.Key)) })
	if at < 0 || payloads.match(path[at].Key) {
		return -1
	}
	return at
}

// severity is high for access control and for deletions, low for what is only
// cosmetic, and else medium.
func severity(resourceType string, f *result.Finding, leaves []diff.Leaf) (s result.Severity, access bool) {
	cosmetic := len(leaves) > 0
	access = len(f.Widenings) > 0
	for _, leaf := range leaves {
		if onlyReorders(leaf.Node) && orderlessTypes.match(resourceType) {
			continue
		}
		cosmetic = cosmetic && isCosmetic(resourceType, leaf)
		access = access || controlsAccess(resourceType, leaf)
	}
	if !access && !cosmetic {
		access = isAccessType(resourceType)
	}
	switch {
	case access, f.Class == result.DeletedOutside, f.Action != "" && f.Action.Destroys():
		return result.High, access
	case cosmetic:
		return result.Low, false
	}
	return result.Medium, false
}
