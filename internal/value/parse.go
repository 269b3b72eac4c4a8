package value

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxDepth is how deeply a value may nest.
const MaxDepth = 500

var (
	errTooDeep  = errors.New("nested too deeply")
	errRepeated = errors.New("a key is repeated")
	errTrailing = errors.New("more than one JSON value")
)

var allowRepeatedKeys = jsontext.AllowDuplicateNames(true)

type parser struct {
	dec     jsontext.Decoder
	input   bytes.Buffer
	pending []Value // members read so far, so that each collection is allocated once
	keyed   bool    // every object's keys are data
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

// Parse reads one JSON value. No input is null.
func Parse(raw []byte) (*Value, error) {
	if len(raw) == 0 {
		return &Value{}, nil
	}
	return parse(raw, false)
}

// Document returns the JSON object or array that a string wholly is, or nil.
// It is parsed once, so marks set on it stay.
func (v *Value) Document() *Value {
	if !v.Is(String) {
		return nil
	}
	if !v.parsed {
		v.parsed = true
		if text := strings.TrimSpace(v.Text); text != "" && (text[0] == '{' || text[0] == '[') {
			v.doc, _ = parse([]byte(text), true) // what does not parse is plain text
		}
	}
	return v.doc
}

func parse(raw []byte, keyed bool) (*Value, error) {
	p, _ := parsers.Get().(*parser)
	defer parsers.Put(p)
	p.input = *bytes.NewBuffer(raw)
	p.dec.Reset(&p.input, allowRepeatedKeys)
	p.pending, p.keyed = p.pending[:0], keyed

	v, err := p.value(0, nil)
	if err != nil {
		return nil, err
	}
	if _, err := p.dec.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errTrailing
	}
	return &v, nil
}

func (p *parser) value(depth int, parent *Value) (Value, error) {
	tok, err := p.dec.ReadToken()
	if err != nil {
		return Value{}, err
	}
	free := parent != nil && (parent.keyed || parent.Kind == Object && tok.Kind() == '{')
	switch tok.Kind() {
	case 't', 'f':
		return Value{Kind: Bool, Text: tok.String()}, nil
	case '0':
		return Value{Kind: Number, Text: tok.String()}, nil
	case '"':
		return Value{Kind: String, Text: tok.String()}, nil
	case '[':
		return p.collection(Value{Kind: List, keyed: free}, ']', depth)
	case '{':
		// Blocks come as lists of objects, so an object directly in an object is a
		// map or a manifest, and so is everything below it.
		return p.collection(Value{Kind: Object, keyed: p.keyed || free}, '}', depth)
	}
	return Value{}, nil
}

func (p *parser) collection(v Value, end jsontext.Kind, depth int) (Value, error) {
	if depth >= MaxDepth {
		return Value{}, errTooDeep
	}
	start := len(p.pending)
	for p.dec.PeekKind() != end {
		var key string
		if v.Kind == Object {
			tok, err := p.dec.ReadToken()
			if err != nil {
				return Value{}, err
			}
			key = tok.String()
		}
		item, err := p.value(depth+1, &v)
		if err != nil {
			return Value{}, err
		}
		item.Key = key
		p.pending = append(p.pending, item)
	}
	v.Items = append(v.Items, p.pending[start:]...)
	p.pending = p.pending[:start]
	// The last of a repeated key wins, as elsewhere; but such a document stays
	// text, since its reader may think otherwise.
	if all := len(v.Items); v.Kind == Object {
		if v.sortMembers(); len(v.Items) < all && p.keyed {
			return Value{}, errRepeated
		}
	}
	_, err := p.dec.ReadToken()
	return v, err
}
