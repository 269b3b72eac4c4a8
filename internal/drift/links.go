package drift

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/value"
)

// link is how one resource refers to another. An id or an ARN is enough. A name that the user chose is not, since a role, a group
// and a function may all be called deploy: it counts only for the kind that the attribute says, and in one place.
type link struct{ text, kind, place string }

// otherEnds are the attributes in which a resource names what it does not belong to: a rule also names groups as its source.
const otherEnds patterns = "name description source_* referenced_* target_bucket resource_group_name"

// linksIn returns all that a resource may refer to.
func linksIn(values *value.Value) map[link]bool {
	links := map[link]bool{}
	place := placeOf(values)
	value.Members(nil, values, func(key string, _, member *value.Value) {
		if member.IsEmpty() || otherEnds.match(key) {
			return
		}
		kind := kindIn(key)
		for _, v := range append([]value.Value{*member}, member.Elements()...) {
			if v.Text != "" {
				links[link{text: v.Text}] = true
				links[link{text: v.Text, kind: kind, place: place}] = true
			}
		}
	})
	return links
}

// kindIn returns the kind of thing that an attribute holds: group, for autoscaling_group_names.
func kindIn(key string) string {
	kind := strings.TrimSuffix(key, "s")
	for _, suffix := range []string{"_name", "_id", "_identifier", "_arn"} {
		kind = strings.TrimSuffix(kind, suffix)
	}
	return kind[strings.LastIndexByte(kind, '_')+1:]
}

func placeOf(values *value.Value) string {
	return cmp.Or(values.Get("resource_group_name").Str(), values.Get("project").Str(), values.Get("region").Str())
}

// chosenNames are the attributes in which the user names a resource.
const chosenNames patterns = "name *_name bucket dataset_id"

// linksTo returns the ways in which others may refer to a resource. One that does not say where may mean any place.
func linksTo(resourceType string, values *value.Value) []link {
	var links []link
	for _, name := range namesOf(values) {
		if !isChosen(name, values) {
			links = append(links, link{text: name})
			continue
		}
		for kind := range strings.SplitSeq(resourceType, "_") {
			kind = strings.TrimSuffix(kind, "s")
			links = append(links, link{text: name, kind: kind}, link{text: name, kind: kind, place: placeOf(values)})
		}
	}
	return slices.Compact(links)
}

func isChosen(name string, values *value.Value) bool {
	return slices.ContainsFunc(values.Items, func(member value.Value) bool { return member.Text == name && chosenNames.match(member.Key) })
}

// namesOf returns what other resources may call this one.
func namesOf(values *value.Value) []string {
	var names []string
	for _, key := range []string{"id", "arn", "name", "self_link", "url", "object_id", "dataset_id", "primary_network_interface_id"} {
		if name := values.Get(key).Str(); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
