package value

import (
	"errors"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxDepth is how deeply a value may nest.
const MaxDepth = 500

var errNotJSON = errors.New("it is not one JSON value, or nests too deeply")

// Parse reads one JSON value. No input is null. The last of a repeated key wins.
func Parse(raw []byte) (*Value, error) {
	if len(raw) == 0 {
		return &Value{}, nil
	}
	if !jsontext.Value(raw).IsValid(jsontext.AllowDuplicateNames(true)) {
		return nil, errNotJSON
	}
	v := build(string(raw), false)
	if v == nil {
		return nil, errNotJSON
	}
	return v, nil
}

// Checked is Parse for JSON whose syntax a decoder has checked already. The
// value shares the text's memory. One that nests too deeply is Unknown, and so
// never passes for unchanged.
func Checked(text string) *Value {
	if text == "" {
		return &Value{}
	}
	if v := build(text, false); v != nil {
		return v
	}
	return &Value{Kind: Unknown}
}

// Document returns the JSON object or array that a string wholly is, or nil.
// It is parsed once, so marks set on it stay. With a repeated key it is only
// text, since its reader may not take the last.
func (v *Value) Document() *Value {
	if !v.Is(String) {
		return nil
	}
	if !v.parsed {
		v.parsed = true
		v.doc = parseDocument(v.Text)
	}
	return v.doc
}

func parseDocument(text string) *Value {
	text = strings.TrimSpace(text)
	opensCollection := strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
	if !opensCollection || !jsontext.Value(text).IsValid() {
		return nil
	}
	return build(text, true)
}

// builder makes the tree of valid JSON. Taking tokens from a jsontext.Decoder
// would check the syntax again and copy every string, at three times the cost.
type builder struct {
	rest    string
	pending []Value // members read so far, so that each collection is allocated once
	escaped []byte  // room to unquote a string in
	tooDeep bool
}

var builders = sync.Pool{New: func() any { return new(builder) }}

// build returns nil if the text nests too deeply.
func build(text string, keyed bool) *Value {
	b, _ := builders.Get().(*builder)
	defer builders.Put(b)
	b.rest = text
	b.pending = b.pending[:0]
	b.tooDeep = false
	v := b.value(0, &Value{keyed: keyed})
	if b.tooDeep {
		return nil
	}
	return &v
}

// next skips white space and separators, and returns the byte after them.
func (b *builder) next() byte {
	for i := 0; i < len(b.rest); i++ {
		if c := b.rest[i]; c > ' ' && c != ',' && c != ':' {
			b.rest = b.rest[i:]
			return c
		}
	}
	return 0
}

func (b *builder) value(depth int, parent *Value) Value {
	switch b.next() {
	case '"':
		return Value{Kind: String, Text: b.text()}
	case '[':
		return b.collection(Value{Kind: List, keyed: parent.keyed}, depth)
	case '{':
		// Blocks come as lists of objects, so an object directly in an object is a
		// map or a manifest, and so is everything below it.
		return b.collection(Value{Kind: Object, keyed: parent.keyed || parent.Kind == Object}, depth)
	case 'n':
		b.literal()
		return Value{}
	case 't', 'f':
		return Value{Kind: Bool, Text: b.literal()}
	}
	return Value{Kind: Number, Text: b.literal()}
}

func (b *builder) literal() string {
	end := 0
	for end < len(b.rest) && !endsLiteral(b.rest[end]) {
		end++
	}
	text := b.rest[:end]
	b.rest = b.rest[end:]
	return text
}

func endsLiteral(c byte) bool { return c <= ' ' || c == ',' || c == ']' || c == '}' }

func (b *builder) text() string {
	rest := b.rest
	end := 1
	hasEscape := false
	for ; rest[end] != '"'; end++ {
		if rest[end] == '\\' {
			end++
			hasEscape = true
		}
	}
	b.rest = rest[end+1:]
	if !hasEscape {
		return rest[1:end]
	}
	b.escaped, _ = jsontext.AppendUnquote(b.escaped[:0], rest[:end+1]) // it is valid
	return string(b.escaped)
}

func (b *builder) collection(v Value, depth int) Value {
	b.rest = b.rest[1:]
	if depth >= MaxDepth {
		b.tooDeep = true
	}
	start := len(b.pending)
	for !b.tooDeep {
		if c := b.next(); c == ']' || c == '}' {
			b.rest = b.rest[1:]
			break
		}
		key := ""
		if v.Kind == Object {
			key = b.text()
		}
		item := b.value(depth+1, &v)
		item.Key = key
		b.pending = append(b.pending, item)
	}
	v.Items = append(v.Items, b.pending[start:]...)
	b.pending = b.pending[:start]
	if v.Kind == Object {
		v.sortMembers()
	}
	return v
}
