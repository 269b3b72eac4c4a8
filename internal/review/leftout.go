package review

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/value"
)

// leftOut holds the strings that a digest without a key leaves out. Its rules are part
// of the stored format and never change, so they are apart from those of what is shown.
type leftOut struct {
	secret.Matcher
	added map[string]bool
}

const (
	minLeftOut = 6
	// minLeftOutInside is for a string inside a collection that is marked as a whole.
	minLeftOutInside = 16
)

var hintsAtSecret = regexp.MustCompile(`(?i)pass|pw|secret|token|key|credential`)

// newLeftOut takes only the plan's own secrets: those of the environment differ from job to job.
func newLeftOut(marked []value.Value) *leftOut {
	l := &leftOut{added: map[string]bool{}}
	for i := range marked {
		if v := &marked[i]; v.IsScalar() {
			l.add(v.Text)
		} else {
			l.addInside(v, v.Key)
		}
	}
	return l
}

func (l *leftOut) add(text string) {
	text = strings.TrimSpace(text)
	if len(text) < minLeftOut || l.added[text] {
		return
	}
	l.added[text] = true
	l.AddSpellings(text)
	l.addInside((&value.Value{Kind: value.String, Text: text}).Document(), "")
	if !strings.Contains(text, "\n") {
		return
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if len(line) >= minLeftOutInside && !strings.ContainsAny(line, " \t") {
			l.Add(line)
		}
	}
}

func (l *leftOut) addInside(v *value.Value, key string) {
	if v == nil {
		return
	}
	if v.Kind == value.String && (len(v.Text) >= minLeftOutInside || hintsAtSecret.MatchString(key)) {
		l.add(v.Text)
	}
	for i := range v.Items {
		item := &v.Items[i]
		if v.Kind == value.Object {
			l.addInside(item, item.Key)
		} else {
			l.addInside(item, key)
		}
	}
}

// spansSyntax reports whether a match in a JSON text may reach beyond one of its strings.
func (l *leftOut) spansSyntax(text string) bool {
	return slices.ContainsFunc(l.Matches(text), func(match string) bool { return strings.ContainsAny(match, `"{}[],\`) })
}

// hideWhole hides what version 1 left out: each value that holds a match, and each object with one in a key.
func (l *leftOut) hideWhole(root *value.Value) {
	root.Walk(func(v *value.Value) bool {
		if v.Hidden {
			return false
		}
		if v.Kind == value.String || v.Kind == value.Number {
			v.Hidden = len(l.Matches(v.Text)) > 0
		}
		if !v.Hidden {
			l.hideWhole(v.Document())
		}
		if v.Kind == value.Object {
			v.Hidden = slices.ContainsFunc(v.Items, func(m value.Value) bool { return len(l.Matches(m.Key)) > 0 })
		}
		return true
	})
}
