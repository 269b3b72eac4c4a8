package unmanaged

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfwarden/tfwarden/internal/hclfile"
)

// An identity such as sgr-0a1b says nothing of its object. So to leave out a default security group, or the rules of
// a managed one, a second list asks for just those.

// maxFilterValues is the EC2 API's limit.
const maxFilterValues = 200

// noGroup keeps a filter from being empty, and so from matching everything.
const noGroup = "sg-00000000000000000"

// exclusions returns the lists that say what to leave out of the given ones.
func exclusions(lists []list, request Request) []list {
	e := excluder{schema: request.Schema, added: map[exclusionKey]list{}}
	groups := slices.Compact(slices.Sorted(slices.Values(request.Groups)))
	for _, l := range lists {
		if !request.Schema.canFilter(l.resourceType) {
			continue
		}
		if slices.Contains(ruleTypes, l.resourceType) {
			e.addRules(l.resourceType, l.source, groups)
		} else if f, ok := defaultFilters[l.resourceType]; ok {
			e.add(l.resourceType, l.source, filter{f.name, quotedList(f.value)})
		}
	}
	return e.lists
}

type exclusionKey struct {
	source
	filter
	resourceType string
}

type excluder struct {
	schema Schema
	lists  []list
	added  map[exclusionKey]list
}

// add adds each list once.
func (e *excluder) add(resourceType string, from source, f filter) list {
	key := exclusionKey{from, f, resourceType}
	if l, found := e.added[key]; found {
		return l
	}
	l := list{
		source:       from,
		resourceType: resourceType,
		name:         fmt.Sprint("tfwarden_left_out_", len(e.lists)),
		limit:        limit,
		isRepeated:   from.repeat != "",
		filter:       f,
	}
	e.added[key] = l
	e.lists = append(e.lists, l)
	return l
}

// addRules leaves out the rules of the managed groups and of the default ones.
func (e *excluder) addRules(resourceType string, from source, groups []string) {
	const byGroup = "group-id"
	for chunk := range slices.Chunk(groups, maxFilterValues) {
		e.add(resourceType, from, filter{byGroup, quotedList(chunk...)})
	}
	if !e.schema.canFilter(securityGroupType) {
		return
	}
	f := defaultFilters[securityGroupType]
	defaults := e.add(securityGroupType, from, filter{f.name, quotedList(f.value)})
	ids := fmt.Sprintf("concat(%s, [for group in %s%s.data : group.identity.id])", quotedList(noGroup), defaults.address(), from.index)
	e.add(resourceType, from, filter{byGroup, ids})
}

func writeLists(lists []list) []byte {
	var text strings.Builder
	for _, l := range lists {
		fmt.Fprintf(&text, "list %q %q {\nprovider = %s\nlimit = %d\n", l.resourceType, l.name, l.provider, l.limit)
		if l.repeat != "" {
			text.WriteString(l.repeat + "\n")
		}
		text.WriteString(configBlock(l))
		text.WriteString("}\n")
	}
	return hclwrite.Format([]byte(text.String()))
}

func configBlock(l list) string {
	var body strings.Builder
	if l.region != "" {
		fmt.Fprintf(&body, "region = %s\n", l.region)
	}
	if l.leavesOut() {
		fmt.Fprintf(&body, "filter {\nname = %q\nvalues = %s\n}\n", l.filter.name, l.filter.value)
	}
	if body.Len() == 0 {
		return ""
	}
	return "config {\n" + body.String() + "}\n"
}

func quotedList(texts ...string) string {
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = hclfile.Quote(text)
	}
	return "[" + strings.Join(items, ", ") + "]"
}
