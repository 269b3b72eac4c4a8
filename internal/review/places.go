package review

import (
	"bytes"
	"encoding/base64"
	"slices"

	"github.com/tfwarden/tfwarden/internal/diff"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/value"
)

// A change's digest says only that it is not the reviewed one. To say where, a record also has for
// each change a short mark of its name, followed by one of each place that it sets.

const (
	markBytes = 3
	// maxPlaces and maxPlacedChanges bound what that adds to a comment, and to the time of a run.
	maxPlaces        = 1000
	maxPlacedChanges = 200
)

// Place is an attribute that a change sets.
type Place struct {
	Change *plan.Change
	Path   value.Path
	Text   string // its new value, which may be a secret
	// Differs says that a record has this change, with another value here.
	Differs bool

	mark []byte
}

// MarkPlaces returns the marks for a record. Creates come last, since they have the most places.
// A preview also marks its unknown places, where no value will differ from it.
func MarkPlaces(p *plan.Plan, key Key, isPreview bool) []string {
	isCreate := func(c *plan.Change) bool { return c.Action == result.Create }
	changes := slices.DeleteFunc(slices.Collect(p.Acting()), isCreate)
	changes = append(changes, slices.DeleteFunc(slices.Collect(p.Acting()), func(c *plan.Change) bool { return !isCreate(c) })...)

	d := newDigester(p, key)
	room := maxPlaces
	var marked []string
	for _, c := range changes[:min(len(changes), maxPlacedChanges)] {
		places := d.places(c)
		if isPreview {
			places = append(places, d.unknownPlaces(c)...)
		}
		if len(places) == 0 || len(places) > room {
			continue
		}
		room -= len(places)
		marks := d.markOfName(c)
		for _, place := range places {
			marks = append(marks, place.mark...)
		}
		marked = append(marked, base64.RawURLEncoding.EncodeToString(marks))
	}
	return marked
}

// PlacesOf lists all that a plan sets, and holds it against the marks of records.
func PlacesOf(p *plan.Plan, key Key, marked []string) []Place {
	reviewed := map[string][][]byte{}
	for _, text := range marked {
		marks, err := base64.RawURLEncoding.DecodeString(text)
		if err == nil && len(marks) >= markBytes {
			name := string(marks[:markBytes])
			reviewed[name] = slices.AppendSeq(reviewed[name], slices.Chunk(marks[markBytes:], markBytes))
		}
	}
	d := newDigester(p, key)
	var all []Place
	for c := range p.Acting() {
		seen := reviewed[string(d.markOfName(c))]
		for _, place := range d.places(c) {
			alike := [][]byte{place.mark}
			for depth := range len(place.Path) + 1 {
				alike = append(alike, d.markOfUnknown(place.Path[:depth]))
			}
			isSeen := func(mark []byte) bool {
				return slices.ContainsFunc(seen, func(other []byte) bool { return bytes.Equal(mark, other) })
			}
			place.Differs = len(seen) > 0 && !slices.ContainsFunc(alike, isSeen)
			all = append(all, place)
		}
	}
	return all
}

func (d *digester) unknownPlaces(c *plan.Change) []Place {
	var (
		places []Place
		visit  func(path value.Path, v *value.Value)
	)
	visit = func(path value.Path, v *value.Value) {
		if v.Is(value.Unknown) {
			places = append(places, Place{mark: d.markOfUnknown(path)})
		}
		if v != nil && !v.Hidden {
			eachItem(path, v, visit)
		}
	}
	_, after := c.Values()
	visit(nil, after)
	return places
}

func (d *digester) markOfUnknown(path value.Path) []byte {
	d.buf = d.buf[:0]
	d.text("unknown", d.cut(path.String(), d.keyed))
	return d.mark()
}

func (d *digester) markOfName(c *plan.Change) []byte {
	d.buf = d.buf[:0]
	d.text(c.Key())
	return d.mark()
}

func (d *digester) mark() []byte {
	d.hash.Reset()
	d.hash.Write(d.buf)
	return d.hash.Sum(nil)[:markBytes:markBytes]
}

// places leaves out what is not known yet, and goes below nothing that is hidden.
func (d *digester) places(c *plan.Change) []Place {
	before, after := c.Values()
	d.findCopies(before)
	d.findCopies(after)
	var places []Place
	add := func(path value.Path, old, set *value.Value) {
		d.buf = d.buf[:0]
		d.text(d.cut(path.String(), d.keyed))
		d.value(old, d.keyed)
		d.value(set, d.keyed)
		places = append(places, Place{Change: c, Path: slices.Clone(path), Text: set.Str(), mark: d.mark()})
	}
	switch {
	case after.IsNull():
	case before.IsNull():
		eachScalar(nil, after, func(path value.Path, set *value.Value) { add(path, nil, set) })
	default:
		for _, leaf := range diff.Compare(before, after).Leaves() {
			if leaf.Before.IsEmpty() {
				eachScalar(leaf.Path, leaf.After, func(path value.Path, set *value.Value) { add(path, nil, set) })
			} else if !leaf.BecomesUnknown() {
				add(leaf.Path, leaf.Before, leaf.After)
			}
		}
	}
	return places
}

func eachScalar(path value.Path, v *value.Value, visit func(value.Path, *value.Value)) {
	switch {
	case v.IsEmpty() || v.Is(value.Unknown):
	case v.Hidden, v.IsScalar() && v.Document() == nil:
		visit(path, v)
	case v.Kind == value.String:
		eachScalar(path, v.Document(), visit)
	default:
		eachItem(path, v, func(below value.Path, item *value.Value) { eachScalar(below, item, visit) })
	}
}

func eachItem(path value.Path, v *value.Value, visit func(value.Path, *value.Value)) {
	for i := range v.Items {
		step := value.Key(v.Items[i].Key)
		if v.Kind == value.List {
			step = value.Index(i)
		}
		visit(append(slices.Clip(path), step), &v.Items[i])
	}
}
