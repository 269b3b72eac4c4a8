package diff

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/value"
)

// landmarks picks unchanged members that tell the reader which element of a
// list this is: its name, or else its first few short values.
func (w *writer) landmarks(n *Node) []string {
	var names, others []string
	value.Members(n.Before, n.After, func(key string, a, b *value.Value) {
		named := slices.Contains(identityKeys, key)
		if !named && len(others) == maxContext {
			return
		}
		if a.IsConcealed() || b.IsConcealed() || b.IsEmpty() || b.SecretKey || b.Is(value.Bool) || !value.Alike(a, b) {
			return
		}
		text, ok := w.inline(b)
		if !ok || len(text) > width {
			return
		}
		if named {
			names = append(names, label(key)+text)
		} else {
			others = append(others, label(key)+text)
		}
	})
	if len(names) > 0 {
		return names[:1]
	}
	return others
}
