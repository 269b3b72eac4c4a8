package policy

import (
	"cmp"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
)

const noMessage = "the rule fired without a message. Make it give a string, or an object with a `msg` string"

// findings reads a rule's value. conftest reads only a set or an array; a value
// of any other shape is a finding too, unless it is undefined, null, false or empty.
func (c check) findings(value ast.Value) []Finding {
	var found []Finding
	switch value := value.(type) {
	case nil, ast.Null:
	case ast.Boolean:
		if value {
			found = append(found, c.finding(value))
		}
	case ast.Set, *ast.Array:
		results, _ := members(value)
		for _, one := range results {
			found = append(found, c.finding(one))
		}
	case ast.Object:
		if textAt(value, "msg") != "" {
			return []Finding{c.finding(value)}
		}
		value.Foreach(func(key, member *ast.Term) {
			if member.Value.Compare(ast.Boolean(true)) == 0 { // from `deny[msg] if`
				found = append(found, c.finding(key.Value))
			} else {
				found = append(found, c.findings(member.Value)...)
			}
		})
	default:
		found = append(found, c.finding(value))
	}
	return found
}

// finding reads one result: a string, or an object with a msg.
func (c check) finding(one ast.Value) Finding {
	return Finding{
		Deny:    c.deny,
		Rule:    c.name,
		Message: cmp.Or(textAt(one), textAt(one, "msg"), noMessage),
		Address: addressOf(one),
	}
}

// addressPaths are where a result may name its resource. The first one counts.
var addressPaths = [][]string{
	{"address"}, {"resource"}, {"resource", "address"},
	{"details", "address"}, {"details", "resource"}, {"details", "resource", "address"},
	{"metadata", "address"}, {"metadata", "resource"}, {"metadata", "resource", "address"},
}

func addressOf(one ast.Value) string {
	for _, path := range addressPaths {
		if address := textAt(one, path...); address != "" {
			return address
		}
	}
	return ""
}

// textAt returns the string at a path of object keys, or "".
func textAt(value ast.Value, path ...string) string {
	for _, key := range path {
		object, ok := value.(ast.Object)
		if !ok {
			return ""
		}
		member := object.Get(ast.StringTerm(key))
		if member == nil {
			return ""
		}
		value = member.Value
	}
	text, _ := value.(ast.String)
	return string(text)
}

func compareFindings(a, b Finding) int {
	if a.Deny != b.Deny {
		if a.Deny {
			return -1
		}
		return 1
	}
	return cmp.Or(strings.Compare(a.Rule, b.Rule), strings.Compare(a.Address, b.Address), strings.Compare(a.Message, b.Message))
}
