package review

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"hash"
	"strings"

	"github.com/tfwarden/tfwarden/internal/diff"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/value"
	"github.com/tfwarden/tfwarden/internal/volatile"
)

// digester digests changes.
type digester struct {
	hash    hash.Hash
	keyed   bool
	secrets *leftOut
	buf     []byte

	// opaque holds the JSON strings that count as plain text, because a secret spans their syntax.
	opaque map[*value.Value]bool
}

func newDigester(p *plan.Plan, key Key) *digester {
	return &digester{hash: key.hash("change"), keyed: key != "", secrets: newLeftOut(p.Marked()), opaque: map[*value.Value]bool{}}
}

// items digests a change in both versions. Version 1 leaves out the whole of a
// value that has a secret in it, and so is blind to the rest of that value.
func (d *digester) items(c *plan.Change) (current, v1 Item) {
	before, after := c.Values()
	inBefore := d.findCopies(before)
	inAfter := d.findCopies(after)
	current = d.item(c, before, after, false)
	if !inBefore && !inAfter {
		return current, current
	}
	clear(d.opaque)
	d.secrets.hideWhole(before)
	d.secrets.hideWhole(after)
	return current, d.item(c, before, after, false)
}

// volatileItem digests a change without its volatile attributes.
func (d *digester) volatileItem(c *plan.Change, effect volatile.Effect) Item {
	before, after := c.Values()
	effect.Strip(before)
	effect.Strip(after)
	d.findCopies(before)
	d.findCopies(after)
	item := d.item(c, before, after, effect.Waives)
	item.Recurs = effect.Recurs
	item.isAllVolatile = effect.IsAll
	return item
}

// findCopies reports whether a secret stands in v where the plan does not mark it.
func (d *digester) findCopies(v *value.Value) (found bool) {
	if v == nil {
		return false
	}
	found = d.secrets.Cut(v.Key) != v.Key
	if v.Hidden {
		return found
	}
	if d.secrets.Cut(v.Text) != v.Text {
		found = true
		if v.Document() != nil && d.secrets.spansSyntax(v.Text) {
			v.Hidden = true // so that no difference is sought inside it
			d.opaque[v] = true
			return true
		}
	}
	for i := range v.Items {
		found = d.findCopies(&v.Items[i]) || found
	}
	return d.findCopies(v.Document()) || found
}

// item digests a change. With waived it does not matter which object is replaced: each apply makes a new one.
func (d *digester) item(c *plan.Change, before, after *value.Value, waived bool) Item {
	name := c.Key()
	item := Item{Name: name, Waived: waived}
	isResource := c.Type != ""
	if isResource && c.Action.Destroys() {
		destroyed := before
		if waived {
			destroyed = nil
		}
		item.Destroy = d.destroyDigest(name, c.Action, destroyed)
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
		d.text(d.cut(leaf.Path.String(), d.keyed))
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

// cut leaves the secrets' own characters out of a text, unless they may count.
func (d *digester) cut(text string, withSecrets bool) string {
	if withSecrets {
		return text
	}
	return d.secrets.Cut(text)
}

// value writes v in a form that is the same for values that are alike.
func (d *digester) value(v *value.Value, withSecrets bool) {
	switch {
	case v.Is(value.Unknown):
		d.text("unknown")
	case d.opaque[v]:
		d.text("string", d.cut(v.Text, withSecrets))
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
				d.text("key", d.cut(m.Key, withSecrets))
				d.value(m, withSecrets)
			}
		}
		d.text("}")
	case v.Kind == value.String:
		d.text("string", d.cut(v.Text, withSecrets))
	default:
		d.text("literal", d.cut(v.Text, withSecrets))
	}
}
