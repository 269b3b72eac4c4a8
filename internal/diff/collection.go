package diff

import (
	"fmt"
	"slices"

	"github.com/tfwarden/tfwarden/internal/value"
)

func (w *writer) collection(n *Node, depth int, prefix, suffix string) {
	if n.Shape == Object {
		w.line(' ', depth, prefix+"{")
		w.object(n, depth+1)
		w.line(' ', depth, "}"+suffix)
		return
	}
	if len(n.Children) == 0 {
		what := fmt.Sprintf("[the same %d elements, in another order]", len(n.After.Items))
		if !n.Reordered {
			what = "[the same elements, marked differently]"
		}
		w.line('!', depth, prefix+what+suffix)
		return
	}
	if only := n.Children[0]; len(n.Before.Items) == 1 && len(n.After.Items) == 1 && only.Shape == Object {
		w.path.Push(only.Step)
		w.collection(only, depth, prefix+"[", "]"+suffix)
		w.path.Pop()
		return
	}
	w.line(' ', depth, prefix+"[")
	w.list(n, depth+1)
	w.line(' ', depth, "]"+suffix)
}

func (w *writer) object(n *Node, depth int) {
	if len(w.path) > 0 && w.path[len(w.path)-1].IsIndex {
		for _, m := range w.landmarks(n) {
			w.line(' ', depth, m)
		}
	}
	for _, child := range n.Children {
		w.child(child, depth, w.labelOf(child.Step.Key, child.hasSecretKey()))
	}
}

func (w *writer) list(n *Node, depth int) {
	changed := map[int]*Node{}
	for _, child := range n.Children {
		if child.After != nil {
			changed[child.Step.Index] = child
		}
	}
	kept := len(n.After.Items) - len(changed)
	if kept <= maxContext && allScalar(n.After.Items) && !holdsConcealed(n.Before) {
		for i := range n.After.Items {
			if text, ok := w.inline(&n.After.Items[i]); ok && changed[i] == nil {
				w.line(' ', depth, text)
				kept--
			}
		}
	}
	for _, child := range n.Children {
		w.child(child, depth, "")
	}
	if kept > 0 {
		w.line(' ', depth, fmt.Sprintf("# %d unchanged", kept))
	}
	if n.Reordered {
		w.line('!', depth, "# the order changed too")
	}
}

func allScalar(items []value.Value) bool {
	return !slices.ContainsFunc(items, func(v value.Value) bool { return !v.IsScalar() })
}

func holdsConcealed(root *value.Value) bool {
	found := false
	root.Walk(func(v *value.Value) bool {
		found = found || v.IsConcealed()
		return !found
	})
	return found
}
