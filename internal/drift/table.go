package drift

import (
	"strings"
	"sync"

	"github.com/tfwarden/tfwarden/internal/address"
)

// patterns are names with spaces between them, in which * matches any text.
type patterns string

func (p patterns) match(name string) bool {
	for pattern := range strings.FieldsSeq(string(p)) {
		if address.Glob(pattern, name) {
			return true
		}
	}
	return false
}

// byType remembers what a table says of each resource type, since a plan has few types and many resources.
func byType[T any](look func(resourceType string) T) func(resourceType string) T {
	var known sync.Map
	return func(resourceType string) T {
		cached, _ := known.Load(resourceType)
		if answer, ok := cached.(T); ok {
			return answer
		}
		answer := look(resourceType)
		known.Store(resourceType, answer)
		return answer
	}
}
