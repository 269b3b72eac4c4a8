package review

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/diff"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/value"
)

// Item is one thing that a plan does.
type Item struct {
	Name    string // result.Change.Key, or output.NAME
	Digest  string
	Destroy string // for a destroy, a digest of only which object goes, and how
}

// Fingerprint identifies what a plan changes, and nothing else: not its unchanged
// attributes, its order, its time or its warnings.
//
// Records outlive releases, so what goes into a digest must never change
// without a new record version.
type Fingerprint struct {
	Sum   string // of all the items, in hex
	Items []Item
}

// FingerprintOf digests a plan. With a key it covers secret values. Without one a
// secret counts only as changed or not, so that no digest lets anyone guess it.
func FingerprintOf(p *plan.Plan, key Key) Fingerprint {
	// Only the plan's own secrets: those of the environment differ from job to job.
	d := digester{hash: key.hash("change"), keyed: key != ""}
	d.secrets.AddMarked(p.Marked)

	var items []Item
	for i := range p.Changes {
		if c := &p.Changes[i]; c.Acts() {
			named := result.Change{Address: c.Address, Deposed: c.Deposed}
			items = append(items, d.item(named.Key(), c))
		}
	}
	for i := range p.Outputs {
		items = append(items, d.item("output."+p.Outputs[i].Address, &p.Outputs[i]))
	}
	for i := range p.Invocations {
		items = append(items, d.item(p.Invocations[i].Address, &p.Invocations[i]))
	}
	return Fingerprint{Sum: digestSet(digests(items)), Items: items}
}

func digests(items []Item) []string {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = item.Digest
	}
	return list
}

func (p Fingerprint) destroys() []string {
	var list []string
	for _, item := range p.Items {
		if item.Destroy != "" {
			list = append(list, item.Destroy)
		}
	}
	return list
}

func digestSet(list []string) string {
	sum := sha256.Sum256([]byte(strings.Join(slices.Sorted(slices.Values(list)), " ")))
	return hex.EncodeToString(sum[:])
}

type digester struct {
	hash    hash.Hash
	keyed   bool
	secrets secret.Set
	buf     []byte
}

func (d *digester) item(name string, c *plan.Change) Item {
	before, after := c.Values()
	d.secrets.HideKnown(before)
	d.secrets.HideKnown(after)

	item := Item{Name: name}
	isResource := c.Type != ""
	if isResource && c.Action.Destroys() {
		item.Destroy = d.destroyDigest(name, c.Action, before)
	}

	d.buf = d.buf[:0]
	d.text(name, strings.Join(c.Actions, ","), c.PreviousAddress, item.Destroy)
	if c.Action == result.Invoke {
		d.text(c.Reason)
	}
	if c.Imported {
		d.text("import")
		d.value(identity(before), d.keyed)
	}
	d.difference(before, after)
	d.hash.Reset()
	d.hash.Write(d.buf)
	item.Digest = shortDigest(d.hash.Sum(nil))
	return item
}

// destroyDigest is never keyed, so that a run without the key can still tell what was approved.
func (d *digester) destroyDigest(name string, action result.Action, object *value.Value) string {
	d.buf = d.buf[:0]
	d.text(name, string(action))
	d.value(identity(object), false)
	sum := sha256.Sum256(d.buf)
	return shortDigest(sum[:])
}

// difference writes what changes, and nothing of what stays.
func (d *digester) difference(before, after *value.Value) {
	if before.IsNull() || after.IsNull() {
		d.value(after, d.keyed)
		return
	}
	for _, leaf := range diff.Compare(before, after).Leaves() {
		d.text(leaf.Path.String())
		if !leaf.BecomesUnknown() {
			d.value(leaf.Before, d.keyed)
		}
		d.value(leaf.After, d.keyed)
	}
}

// identity is what says which object this is: its id, or for the types without
// one, its name or the like.
func identity(object *value.Value) *value.Value {
	for _, key := range []string{"id", "arn", "uid", "self_link", "name"} {
		if v := object.Get(key); !v.IsEmpty() && !object.Hidden {
			return v
		}
	}
	return nil
}

func shortDigest(sum []byte) string { return base64.RawURLEncoding.EncodeToString(sum[:15]) }

func (d *digester) text(texts ...string) {
	for _, text := range texts {
		d.buf = binary.AppendUvarint(d.buf, uint64(len(text)))
		d.buf = append(d.buf, text...)
	}
}

// value writes v in a form that is the same for values that are alike.
func (d *digester) value(v *value.Value, withSecrets bool) {
	switch {
	case v.Is(value.Unknown):
		d.text("unknown")
	case v.IsHidden() && !withSecrets:
		d.text("secret")
	case v.IsEmpty():
		d.text("empty")
	case v.Document() != nil:
		d.text("json")
		d.value(v.Document(), withSecrets)
	case v.Kind == value.List:
		d.text("[")
		for i := range v.Items {
			d.value(&v.Items[i], withSecrets)
		}
		d.text("]")
	case v.Kind == value.Object:
		d.text("{")
		for i := range v.Items {
			if m := &v.Items[i]; !v.MayOmit(m) {
				d.text("key", m.Key)
				d.value(m, withSecrets)
			}
		}
		d.text("}")
	case v.Kind == value.String:
		d.text("string", v.Text)
	default:
		d.text("literal", v.Text)
	}
}
