package result

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// ObjectKey identifies an object across roots and reports without showing it: digests of its name, its account and
// its region, with dots between. An account or a region that is not known is empty. The empty key matches nothing.
type ObjectKey string

// NewObjectKey takes as name the values that identify an object of that type within one account and region.
func NewObjectKey(resourceType string, name []string, account, region string) ObjectKey {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", resourceType, name))
	return ObjectKey(hex.EncodeToString(sum[:10]) + "." + placeDigest(account) + "." + placeDigest(region))
}

// placeDigest is long enough to tell a run's accounts apart, and too short to give one away.
func placeDigest(place string) string {
	if place == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(place))
	return hex.EncodeToString(sum[:3])
}

func (k ObjectKey) parts() (name, account, region string) {
	name, place, _ := strings.Cut(string(k), ".")
	account, region, _ = strings.Cut(place, ".")
	return name, account, region
}

// Veiled returns a key that has only the type and the place of this one.
func (k ObjectKey) Veiled(resourceType string) ObjectKey {
	name, _, _ := NewObjectKey(resourceType, nil, "", "").parts()
	_, account, region := k.parts()
	return ObjectKey(name + "." + account + "." + region)
}

// mayBe reports whether nothing that is known tells two keys of one name apart.
func (k ObjectKey) mayBe(other ObjectKey) bool {
	_, account, region := k.parts()
	_, otherAccount, otherRegion := other.parts()
	return mayEqual(account, otherAccount) && mayEqual(region, otherRegion)
}

func mayEqual(a, b string) bool { return a == b || a == "" || b == "" }

// ObjectIndex finds values by their objects. The zero ObjectIndex is ready.
type ObjectIndex[V any] struct{ byName map[string][]keyed[V] }

type keyed[V any] struct {
	key   ObjectKey
	value V
}

// Add keeps the first value that it is given for a key.
func (x *ObjectIndex[V]) Add(key ObjectKey, value V) {
	name, _, _ := key.parts()
	if key == "" || slices.ContainsFunc(x.byName[name], func(other keyed[V]) bool { return other.key == key }) {
		return
	}
	if x.byName == nil {
		x.byName = map[string][]keyed[V]{}
	}
	x.byName[name] = append(x.byName[name], keyed[V]{key, value})
}

// Find returns the value of the first object that may be the key's.
func (x *ObjectIndex[V]) Find(key ObjectKey) (value V, found bool) {
	name, _, _ := key.parts()
	for _, other := range x.byName[name] {
		if other.key.mayBe(key) {
			return other.value, true
		}
	}
	return value, false
}

// Has reports whether Find finds anything.
func (x *ObjectIndex[V]) Has(key ObjectKey) bool {
	_, found := x.Find(key)
	return found
}
