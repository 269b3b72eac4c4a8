package plan

import (
	"fmt"
	"slices"
	"unique"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// decode reads the next value into the struct or scalar that target points to.
func (r *reader) decode(target any) error { return json.UnmarshalDecode(r.dec, target) }

// object calls each for every member of the next value; each must consume the
// member's value. Null has no members.
func (r *reader) object(each func(name string) error) error {
	return r.collection('{', '}', func() error {
		name, err := r.dec.ReadToken()
		if err != nil {
			return err
		}
		return each(name.String())
	})
}

// strictObject is object for the parts of a plan in which a repeated key could
// hide a change from the guard.
func (r *reader) strictObject(each func(name string) error) error {
	const mostKeys = 100 // the tools write a dozen
	seen := make([]string, 0, 16)
	return r.object(func(name string) error {
		if slices.Contains(seen, name) || len(seen) == mostKeys {
			return notAPlan("an object in it has the same key twice, or more keys than any plan has")
		}
		seen = append(seen, name)
		return each(name)
	})
}

// text reads a string. Null leaves it as it is.
func (r *reader) text(into *string) error {
	tok, err := r.dec.ReadToken()
	switch {
	case err != nil || tok.Kind() == 'n':
		return err
	case tok.Kind() != '"':
		return wrongType(r.dec.InputOffset())
	}
	*into = tok.String()
	return nil
}

// repeatedText is text for a string that a plan repeats many times, such as a type. It keeps one copy.
func (r *reader) repeatedText(into *string) error {
	err := r.text(into)
	*into = unique.Make(*into).Value()
	return err
}

func (r *reader) mask(into **mask) error {
	raw, err := r.dec.ReadValue()
	*into = r.masks.shared(raw)
	return err
}

// raw keeps the next value as JSON.
func (r *reader) raw(into *string) error {
	raw, err := r.dec.ReadValue()
	*into = string(raw)
	return err
}

// member is object for a caller that wants only one of the members.
func (r *reader) member(name string, read func() error) error {
	return r.object(func(key string) error {
		if key != name {
			return r.dec.SkipValue()
		}
		return read()
	})
}

// array calls each for every element of the next value; each must consume it.
func (r *reader) array(each func() error) error { return r.collection('[', ']', each) }

func (r *reader) collection(begin, end jsontext.Kind, each func() error) error {
	tok, err := r.dec.ReadToken()
	if err != nil || tok.Kind() == 'n' {
		return err
	}
	if tok.Kind() != begin {
		return wrongType(r.dec.InputOffset())
	}
	for r.dec.PeekKind() != end {
		if err := each(); err != nil {
			return err
		}
	}
	_, err = r.dec.ReadToken()
	return err
}

func wrongType(offset int64) error {
	return notAPlan(fmt.Sprintf("the field at byte %d has a type that no plan gives it", offset))
}
