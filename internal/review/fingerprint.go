package review

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/result"
)

// Item is one thing that a plan does.
type Item struct {
	Name    string // result.Change.Key, or output.NAME
	Digest  string
	Destroy string // for a destroy, a digest of only which object goes, and how
	// AccessKey is set if the change's access needs an approval, which is then for the change as a whole.
	AccessKey string
}

// Fingerprint identifies what a plan changes, and nothing else: not its unchanged
// attributes, its order, its time or its warnings.
//
// Records outlive releases, so what goes into a digest must never change
// without a new record version.
type Fingerprint struct {
	Sum   string // of all the items, in hex
	Items []Item

	v1 *Fingerprint // the same plan as version 1 digests it; nil if that is no different
}

// FingerprintOf digests a plan. With a key it covers secret values. Without one,
// a secret's own characters are left out, so that no digest lets anyone guess them.
func FingerprintOf(p *plan.Plan, key Key) Fingerprint {
	d := newDigester(p, key)
	var items, v1Items []Item
	add := func(name string, c *plan.Change) {
		item, v1Item := d.items(name, c)
		items = append(items, item)
		v1Items = append(v1Items, v1Item)
	}
	for i := range p.Changes {
		if c := &p.Changes[i]; c.Acts() {
			named := result.Change{Address: c.Address, Deposed: c.Deposed}
			add(named.Key(), c)
		}
	}
	for i := range p.Outputs {
		add("output."+p.Outputs[i].Address, &p.Outputs[i])
	}
	for i := range p.Invocations {
		add(p.Invocations[i].Address, &p.Invocations[i])
	}
	fingerprint := Fingerprint{Sum: digestSet(digests(items)), Items: items}
	if !slices.Equal(items, v1Items) {
		fingerprint.v1 = &Fingerprint{Sum: digestSet(digests(v1Items)), Items: v1Items}
	}
	return fingerprint
}

// asIn returns the fingerprint as a record of that version would hold it.
func (p Fingerprint) asIn(version int) Fingerprint {
	if version < 2 && p.v1 != nil {
		return *p.v1
	}
	return p
}

// Digests lists those of the items.
func (p Fingerprint) Digests() []string { return digests(p.Items) }

// DigestsOf lists those of the items with these names.
func (p Fingerprint) DigestsOf(names []string) []string {
	named := set(names)
	return digests(slices.DeleteFunc(slices.Clone(p.Items), func(item Item) bool { return !named[item.Name] }))
}

func digests(items []Item) []string {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = item.Digest
	}
	return list
}

// Guarding returns the fingerprint with the access that the guard has marked in the root.
func (p Fingerprint) Guarding(root *result.Root) Fingerprint {
	keys := map[string]string{}
	for i := range root.Changes {
		if c := &root.Changes[i]; c.GuardsAccess {
			keys[c.Key()] = c.AccessKey()
		}
	}
	if len(keys) == 0 {
		return p
	}
	p.Items = slices.Clone(p.Items)
	for i := range p.Items {
		p.Items[i].AccessKey = keys[p.Items[i].Name]
	}
	return p
}

// approvable is what an approval can be for: a destroy, or a change's access.
type approvable struct{ name, digest string }

func (p Fingerprint) approvables() []approvable {
	var list []approvable
	for _, item := range p.Items {
		if item.Destroy != "" {
			list = append(list, approvable{item.Name, item.Destroy})
		}
		if item.AccessKey != "" {
			list = append(list, approvable{item.AccessKey, item.Digest})
		}
	}
	return list
}

// destroys lists the digests of the approvables, as a record holds them.
func (p Fingerprint) destroys() []string {
	var list []string
	for _, a := range p.approvables() {
		list = append(list, a.digest)
	}
	return list
}

func digestSet(list []string) string {
	sum := sha256.Sum256([]byte(strings.Join(slices.Sorted(slices.Values(list)), " ")))
	return hex.EncodeToString(sum[:])
}
