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

// Push makes the path one step longer, in place.
func (p *Path) Push(s Step) { *p = append(*p, s) }

// Pop takes the last step off. The next Push writes over it, in any copy of the path too.
func (p *Path) Pop() { *p = (*p)[:len(*p)-1] }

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

// IsWithin reports whether p lies wholly within one of the paths.
func (p Path) IsWithin(paths []Path) bool {
	return slices.ContainsFunc(paths, func(outer Path) bool { return len(outer) <= len(p) && outer.Overlaps(p) })
}

// IsName reports whether key needs no quotes in HCL.
func IsName(key string) bool {
	for i := range len(key) {
		c := key[i]
		switch {
		case c == '_', 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z':
		case c == '-', '0' <= c && c <= '9':
			if i == 0 {
				return false
			}
		default:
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

var pathStep = regexp.MustCompile(`^(?:\.?([^\s.\[\]"]+)|\[(\d{1,9}|\*)\]|\[("(?:[^"\\]|\\.)*")\])`)

// ParsePath reads what Path.String writes, and [*] for AnyIndex.
func ParsePath(text string) (Path, error) {
	var path Path
	rest := text
	for {
		step, length := parseStep(rest)
		startsWithIndex := len(path) == 0 && step.IsIndex
		if length == 0 || startsWithIndex {
			return nil, fmt.Errorf("%q is not an attribute path such as `spec[0].replicas`, `rule[*].port` or `tags[\"a.b\"]`", text)
		}
		path = append(path, step)
		rest = rest[length:]
		if rest == "" {
			return path, nil
		}
	}
}

// parseStep reads the step that text starts with. Its length is 0 if there is none.
func parseStep(text string) (step Step, length int) {
	match := pathStep.FindStringSubmatch(text)
	if match == nil {
		return Step{}, 0
	}
	length = len(match[0])
	name := match[1]
	index := match[2]
	quoted := match[3]
	if strings.Contains(name, "*") {
		return Step{}, 0
	}
	if index == "*" {
		return Index(AnyIndex), length
	}
	if i, err := strconv.Atoi(index); err == nil {
		return Index(i), length
	}
	if key, err := strconv.Unquote(quoted); err == nil {
		return Key(key), length
	}
	return Key(name + quoted), length // one of the two is empty
}
