package policy

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/open-policy-agent/opa/v1/ast"
)

// errNotJSON stands in for the decoder's errors, which quote their input.
var errNotJSON = errors.New("the plan is not one JSON object, so no policy can judge it. Pass the output of `show -json`")

// termBuilder makes Rego terms straight from JSON text. The evaluator never changes
// a term, so equal scalars and empty collections share one.
type termBuilder struct {
	decoder                 *jsontext.Decoder
	scalars                 map[string]*ast.Term // by their JSON text
	emptyObject, emptyArray *ast.Term
	members                 [][2]*ast.Term // of every open object
	elements                []*ast.Term    // of every open array
}

// readInput builds the wanted top-level fields of a plan.
func readInput(planJSON []byte, wanted fields) (*ast.Term, error) {
	b := termBuilder{
		// The decoder reads a bytes.Buffer in place.
		decoder:     jsontext.NewDecoder(bytes.NewBuffer(planJSON), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)),
		scalars:     map[string]*ast.Term{},
		emptyObject: ast.ObjectTerm(),
		emptyArray:  ast.ArrayTerm(),
	}
	if b.decoder.PeekKind() != '{' {
		return nil, errNotJSON
	}
	input, err := b.object(wanted)
	if err != nil {
		return nil, errNotJSON
	}
	if _, err := b.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errNotJSON
	}
	return input, nil
}

func (b *termBuilder) value() (*ast.Term, error) {
	switch b.decoder.PeekKind() {
	case '{':
		return b.object(fields{all: true})
	case '[':
		return b.array()
	}
	return b.scalar()
}

func (b *termBuilder) object(wanted fields) (*ast.Term, error) {
	if _, err := b.decoder.ReadToken(); err != nil {
		return nil, err
	}
	start := len(b.members)
	for b.decoder.PeekKind() != '}' {
		key, err := b.scalar()
		if err != nil {
			return nil, err
		}
		if name, _ := key.Value.(ast.String); !wanted.has(string(name)) {
			if _, err := b.decoder.ReadValue(); err != nil {
				return nil, err
			}
			continue
		}
		value, err := b.value()
		if err != nil {
			return nil, err
		}
		b.members = append(b.members, ast.Item(key, value))
	}
	term := b.emptyObject
	if len(b.members) > start {
		object := ast.NewObjectWithCapacity(len(b.members) - start)
		for _, member := range b.members[start:] {
			object.Insert(member[0], member[1]) // unlike NewObject, lets the last of a repeated key win
		}
		term = ast.NewTerm(object)
		b.members = b.members[:start]
	}
	_, err := b.decoder.ReadToken()
	return term, err
}

func (b *termBuilder) array() (*ast.Term, error) {
	if _, err := b.decoder.ReadToken(); err != nil {
		return nil, err
	}
	start := len(b.elements)
	for b.decoder.PeekKind() != ']' {
		element, err := b.value()
		if err != nil {
			return nil, err
		}
		b.elements = append(b.elements, element)
	}
	term := b.emptyArray
	if len(b.elements) > start {
		// An array keeps the slice that it is given.
		term = ast.ArrayTerm(slices.Clone(b.elements[start:])...)
		b.elements = b.elements[:start]
	}
	_, err := b.decoder.ReadToken()
	return term, err
}

func (b *termBuilder) scalar() (*ast.Term, error) {
	raw, err := b.decoder.ReadValue()
	if err != nil {
		return nil, err
	}
	if term, ok := b.scalars[string(raw)]; ok {
		return term, nil
	}
	text := string(raw)
	var value ast.Value
	switch raw.Kind() {
	case 'n':
		value = ast.Null{}
	case 't', 'f':
		value = ast.Boolean(text == "true")
	case '"':
		value = ast.String(text[1 : len(text)-1])
		if bytes.IndexByte(raw, '\\') >= 0 {
			unquoted, _ := jsontext.AppendUnquote(nil, raw) // only invalid UTF-8 is left to object to, and it is replaced
			value = ast.String(unquoted)
		}
	default:
		value = ast.Number(text)
	}
	term := ast.NewTerm(value)
	b.scalars[text] = term
	return term, nil
}
