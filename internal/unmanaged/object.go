package unmanaged

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/value"
)

// object is a result of a list.
type object struct {
	identity
	given    *value.Value // the identity as the provider gave it
	provider string       // the configuration that listed it

	name   string // what the report and the ignore entries call it
	title  string // the provider's display name
	parent string // the parent's name, if it has one
}

func newObject(resourceType string, given *value.Value, displayName, provider string) object {
	o := object{identity: identityOf(resourceType, given), given: given, provider: provider, title: displayName}
	if resourceType == accessKeyType {
		return o.asAccessKey()
	}
	parts := o.values
	if at := slices.Index(o.attributes, childTypes[resourceType].by); at >= 0 {
		o.parent = parts[at]
		parts = slices.Concat([]string{o.parent}, parts[:at], parts[at+1:])
	}
	o.name = strings.Join(parts, "/")
	if len(parts) == 1 && strings.HasPrefix(o.name, "arn:") && displayName != "" {
		o.name = displayName
	}
	o.name = cmp.Or(o.name, displayName, o.region, "unnamed")
	return o
}

var keyDisplayName = regexp.MustCompile(`^User: (\S+) - `)

// asAccessKey names a key by its user and the end of its ID, as the AWS CLI shows it. The whole ID is half of a credential.
func (o object) asAccessKey() object {
	const shown = 4
	if match := keyDisplayName.FindStringSubmatch(o.title); match != nil {
		o.parent = match[1]
	}
	id := strings.Join(o.values, "")
	o.name = strings.TrimPrefix(o.parent+"/…"+id[max(0, len(id)-shown):], "/")
	o.title = ""
	return o
}

// parentObject has only what is needed to look the parent up, and to match its name.
func (o object) parentObject() (parent object, found bool) {
	if o.parent == "" {
		return object{}, false
	}
	return object{identity: named(childTypes[o.resourceType].parent, o.parent, o.place), name: o.parent}, true
}

// names are all that a pattern may match it by.
func (o object) names() []string {
	names := []string{o.name}
	if o.title != "" {
		names = append(names, o.title)
	}
	if len(o.values) == 1 {
		names = append(names, o.values[0])
	}
	return names
}

// ownTitle is the display name, if it says what the name does not.
func (o object) ownTitle() string {
	if o.parent != "" || o.title == o.name {
		return ""
	}
	return strings.TrimSuffix(o.title, " ("+o.name+")")
}
