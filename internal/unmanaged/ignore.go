package unmanaged

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/address"
	"github.com/tfwarden/tfwarden/internal/config"
)

// ignoreList is drift.unmanaged.ignore. Thousands of entries may have been pasted, so only the patterns are tried one by one.
type ignoreList struct {
	byName   map[string][]config.IgnoredObject
	patterns []config.IgnoredObject
}

func newIgnoreList(entries []config.IgnoredObject) ignoreList {
	l := ignoreList{byName: map[string][]config.IgnoredObject{}}
	for _, entry := range entries {
		if entry.Name == "" {
			entry.Name = "*"
		}
		if strings.Contains(entry.Name, "*") {
			l.patterns = append(l.patterns, entry)
		} else {
			l.byName[entry.Name] = append(l.byName[entry.Name], entry)
		}
	}
	return l
}

func concerns(entry config.IgnoredObject, resourceType, root string) bool {
	return address.Glob(entry.Type, resourceType) && config.Concerns(entry.Root, root)
}

func (l ignoreList) hasWholeType(resourceType, root string) bool {
	return slices.ContainsFunc(l.patterns, func(entry config.IgnoredObject) bool {
		return entry.Name == "*" && concerns(entry, resourceType, root)
	})
}

func (l ignoreList) has(o object, root string) bool {
	for _, name := range o.names() {
		matches := func(entry config.IgnoredObject) bool {
			return address.Glob(entry.Name, name) && concerns(entry, o.resourceType, root)
		}
		if slices.ContainsFunc(l.byName[name], matches) || slices.ContainsFunc(l.patterns, matches) {
			return true
		}
	}
	return false
}

func isCloudDefault(o object) bool {
	return slices.ContainsFunc(cloudDefaults[o.resourceType], func(pattern string) bool {
		return slices.ContainsFunc(o.names(), func(name string) bool { return address.Glob(pattern, name) })
	})
}
