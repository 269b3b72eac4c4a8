package value

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Step leads from a value to one of its members or elements.
type Step struct {
	Key     string
	Index   int
	IsIndex bool
}

// Path leads from a resource to a place among its attributes.
type Path []Step

// Key returns the step to an object's member.
func Key(key string) Step { return Step{Key: key} }

// Index returns the step to a list's element.
func Index(i int) Step { return Step{Index: i, IsIndex: true} }

// With returns a new path that is one step longer.
func (p Path) With(s Step) Path { return append(p[:len(p):len(p)], s) }

// String spells the path as HCL does: spec[0].labels["app/name"].
func (p Path) String() string {
	var b strings.Builder
	for i, s := range p {
		switch {
		case s.IsIndex && s.Index == AnyIndex:
			b.WriteString("[*]")
		case s.IsIndex:
			b.WriteString("[" + strconv.Itoa(s.Index) + "]")
		case !IsName(s.Key):
			b.WriteString("[" + strconv.Quote(s.Key) + "]")
		case i > 0:
			b.WriteString("." + s.Key)
		default:
			b.WriteString(s.Key)
		}
	}
	return b.String()
}

// Overlaps reports whether one path leads through the other. Any index matches
// any other, because an element of a set has no fixed position.
func (p Path) Overlaps(q Path) bool {
	for i := range min(len(p), len(q)) {
		if p[i].IsIndex != q[i].IsIndex || p[i].Key != q[i].Key {
			return false
		}
	}
	return true
}

// IsName reports whether key needs no quotes in HCL.
func IsName(key string) bool {
	for i := range len(key) {
		c := key[i]
		letter := c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		if !letter && (i == 0 || c != '-' && (c < '0' || c > '9')) {
			return false
		}
	}
	return key != ""
}

// Unindexed returns the path with 0 for every index, so that the same place in
// different elements of a list is one path.
func (p Path) Unindexed() Path {
	q := slices.Clone(p)
	for i := range q {
		q[i].Index = 0
	}
	return q
}

// AnyIndex is the Index of a step that leads to every element.
const AnyIndex = -1

// Remove takes the place at path out of v. A step may lead into a JSON string,
// and a key that meets a list applies to all its elements.
func (v *Value) Remove(path Path) {
	if v == nil || len(path) == 0 {
		return
	}
	step, rest := path[0], path[1:]
	switch {
	case v.Kind == String:
		v.Document().Remove(path)
	case v.Kind == Object && !step.IsIndex:
		if i, ok := v.find(step.Key); ok && len(rest) == 0 {
			v.Items = slices.Delete(v.Items, i, i+1)
		} else if ok {
			v.Items[i].Remove(rest)
		}
	case v.Kind == List && step.IsIndex && step.Index == AnyIndex && len(rest) == 0:
		v.Items = nil
	case v.Kind == List:
		for i := range v.Items {
			switch {
			case !step.IsIndex:
				v.Items[i].Remove(path)
			case step.Index != i && step.Index != AnyIndex:
			case len(rest) == 0:
				v.Items[i] = Value{}
			default:
				v.Items[i].Remove(rest)
			}
		}
	}
}

var pathStep = regexp.MustCompile(`^(?:\.?([^\s.\[\]"]+)|\[(\d{1,9}|\*)\]|\[("(?:[^"\\]|\\.)*")\])`)

// ParsePath reads what Path.String writes, and [*] for AnyIndex.
func ParsePath(text string) (Path, error) {
	var path Path
	for rest := text; rest != "" || len(path) == 0; {
		m := pathStep.FindStringSubmatch(rest)
		if m == nil || len(path) == 0 && m[2] != "" || strings.Contains(m[1], "*") {
			return nil, fmt.Errorf("%q is not an attribute path such as `spec[0].replicas`, `rule[*].port` or `tags[\"a.b\"]`", text)
		}
		rest = rest[len(m[0]):]
		if index, err := strconv.Atoi(m[2]); err == nil {
			path = append(path, Index(index))
		} else if m[2] == "*" {
			path = append(path, Index(AnyIndex))
		} else if key, err := strconv.Unquote(m[3]); err == nil {
			path = append(path, Key(key))
		} else {
			path = append(path, Key(m[1]+m[3]))
		}
	}
	return path, nil
}
