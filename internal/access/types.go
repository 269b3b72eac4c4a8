package access

import (
	"slices"
	"strings"
	"sync"

	"github.com/tfwarden/tfwarden/internal/address"
)

// table is rows of knowledge, each about some resource types.
type table[Row any] struct {
	rows    []Row
	typesOf func(Row) string // patterns, with spaces between them
	byType  sync.Map
}

func newTable[Row any](typesOf func(Row) string, rows ...[]Row) *table[Row] {
	return &table[Row]{rows: slices.Concat(rows...), typesOf: typesOf}
}

func (t *table[Row]) rowsFor(resourceType string) []Row {
	cached, _ := t.byType.Load(resourceType)
	if rows, ok := cached.([]Row); ok {
		return rows
	}
	rows := slices.DeleteFunc(slices.Clone(t.rows), func(row Row) bool { return !matchesAny(t.typesOf(row), resourceType) })
	t.byType.Store(resourceType, rows)
	return rows
}

// matchesAny takes patterns with spaces between them.
func matchesAny(patterns, text string) bool {
	for pattern := range strings.FieldsSeq(patterns) {
		if address.Glob(pattern, text) {
			return true
		}
	}
	return false
}
