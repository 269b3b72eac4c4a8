package review

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/volatile"
)

// Item is one thing that a plan does.
type Item struct {
	Name    string // result.Change.Key, or output.NAME
	Digest  string
	Destroy string // for a destroy, a digest of only which object goes, and how
	// AccessKey is set if the change's access needs an approval, which is then for the change as a whole.
	AccessKey string

	// The rest is the effect of volatile rules, as package volatile explains it.
	Waived, Recurs bool
	isAllVolatile  bool // it is in no sum and no record

	waitsIn int // the other pull request that it belongs to; it is then in no sum
}

// Fingerprint identifies what a plan changes, and nothing else: not its unchanged
// attributes, its order, its time or its warnings.
//
// Records outlive releases, so what goes into a digest must never change
// without a new record version.
type Fingerprint struct {
	Sum   string // of the items, in hex
	Items []Item

	plan    *plan.Plan
	key     Key
	effects volatile.Effects
	exact   []Item // the items without any volatile rule
	v1      []Item // and as version 1 digests them
}

// FingerprintOf digests a plan, less its volatile attributes. With a key it covers secret values.
// Without one, a secret's own characters are left out, so that no digest lets anyone guess them.
func FingerprintOf(p *plan.Plan, key Key, effects volatile.Effects) Fingerprint {
	d := newDigester(p, key)
	count := p.CountActing()
	fingerprint := Fingerprint{plan: p, key: key, effects: effects, exact: make([]Item, 0, count), v1: make([]Item, 0, count)}
	items := make([]Item, 0, count)
	for c := range p.Acting() {
		item, v1Item := d.items(c)
		fingerprint.exact = append(fingerprint.exact, item)
		fingerprint.v1 = append(fingerprint.v1, v1Item)
		if effect, isVolatile := effects.ByKey[item.Name]; isVolatile {
			item = d.volatileItem(c, effect)
		}
		items = append(items, item)
	}
	return fingerprint.with(items)
}

func (p Fingerprint) with(items []Item) Fingerprint {
	p.Items = items
	p.Sum = digestSet(digests(items))
	return p
}

// asIn returns the fingerprint as the run that made a record would have: by that
// version, and under those volatile rules alone. A rule that came later excuses nothing in it.
func (p Fingerprint) asIn(r *result.Record) Fingerprint {
	hasLaterRule := slices.ContainsFunc(p.effects.RuleIDs, func(id string) bool { return !slices.Contains(r.Volatile, id) })
	if hasLaterRule {
		return p.underRulesOf(r)
	}
	return p.underRulesOf(r).withPatterns(r)
}

func (p Fingerprint) underRulesOf(r *result.Record) Fingerprint {
	if r.Version >= 2 && len(p.effects.ByKey) == 0 {
		return p
	}
	isLater := func(id string) bool { return !slices.Contains(r.Volatile, id) }
	items := slices.Clone(p.Items)
	for i := range items {
		switch {
		case r.Version < 2:
			items[i] = p.v1[i]
		case slices.ContainsFunc(p.effects.ByKey[items[i].Name].RuleIDs, isLater):
			items[i] = p.exact[i]
			items[i].AccessKey = p.Items[i].AccessKey
		}
	}
	return p.with(items)
}

// OnlyRecurs reports whether volatile attributes are all that the plan is about.
func (p Fingerprint) OnlyRecurs() bool {
	return !slices.ContainsFunc(p.Items, func(item Item) bool { return !item.Recurs })
}

// Losses counts the destroys, less the replacements that volatile attributes force.
func (p Fingerprint) Losses() int {
	count := 0
	for _, item := range p.Items {
		if item.isLoss() {
			count++
		}
	}
	return count
}

func (i Item) isLoss() bool { return i.Destroy != "" && !i.Waived }

// Digests lists those of the items.
func (p Fingerprint) Digests() []string { return digests(p.Items) }

// DigestsOf lists those of the items with these names.
func (p Fingerprint) DigestsOf(names []string) []string {
	named := set(names)
	return digests(slices.DeleteFunc(slices.Clone(p.Items), func(item Item) bool { return !named[item.Name] }))
}

// DestroyedIn lists, for those of these digests that are destroys, the digests of which object went.
func (p Fingerprint) DestroyedIn(made []string) []string {
	isMade := set(made)
	var destroyed []string
	for _, item := range p.Items {
		if item.Destroy != "" && isMade[item.Digest] {
			destroyed = append(destroyed, item.Destroy)
		}
	}
	return destroyed
}

func digests(items []Item) []string {
	list := make([]string, 0, len(items))
	for _, item := range items {
		if !item.isAllVolatile && item.waitsIn == 0 {
			list = append(list, item.Digest)
		}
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
