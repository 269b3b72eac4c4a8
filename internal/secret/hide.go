package secret

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tfwarden/tfwarden/internal/value"
)

// Scrub returns a message with every secret in it replaced by Placeholder.
func (s *Set) Scrub(message string) string {
	return replace(message, findLabelled(findShapes(s.find(message), message), message, true))
}

// ScrubValue is Scrub for an attribute's text, where "password: x" is a secret
// too. The result has as many lines as the text.
func (s *Set) ScrubValue(text string) string {
	return replace(text, findLabelled(findShapes(s.find(text), text), text, false))
}

// ScrubKnown is Scrub for the secrets that were added, without guessing at
// others. It is for text that is printed already, where a guess would take
// "password = (known after apply)" for a secret.
func (s *Set) ScrubKnown(text string) string {
	return replace(text, s.find(text))
}

// Hide sets Hidden on whatever in v contains a secret or is named as one.
func (s *Set) Hide(v *value.Value) {
	s.hide(v, false, true)
}

// HideKnown is Hide for the secrets that were added, without guessing at others.
func (s *Set) HideKnown(v *value.Value) {
	s.hide(v, false, false)
}

func (s *Set) hide(v *value.Value, named, guess bool) {
	if v == nil || v.Hidden {
		return
	}
	switch v.Kind {
	case value.String, value.Number:
		v.Hidden = named && !slices.Contains(notSecrets, v.Text) && (v.Kind == value.String || len(v.Text) >= minLength) || s.hidesWhole(v, guess)
		if !v.Hidden {
			s.hide(v.Document(), false, guess)
		}
	case value.List:
		for i := range v.Items {
			flag, isFlag := strings.CutPrefix(v.At(i-1).Str(), "--") // as in ["--password", "x"]
			s.hide(&v.Items[i], named || guess && isFlag && !strings.ContainsAny(flag, "= ") && Named(flag) && !strings.HasPrefix(v.Items[i].Text, "--"), guess)
		}
	case value.Object:
		beside := guess && namesSecret(v)
		for i := range v.Items {
			m := &v.Items[i]
			v.Hidden = v.Hidden || s.holds(m.Key, guess)
			isValue := (beside || named) && strings.HasSuffix(strings.ToLower(m.Key), "value")
			s.hide(m, isValue || guess && (Named(m.Key) || named && strings.HasSuffix(strings.ToLower(v.Key), "passwords")), guess)
		}
	default:
	}
}

// hidesWhole reports whether a string must go as a whole. A document or a script
// need not, where its secrets can be cut out: one marked word would otherwise
// hide a whole policy, and with it the change that matters.
func (s *Set) hidesWhole(v *value.Value, guess bool) bool {
	isDocument := v.Document() != nil
	if !guess || !isDocument && !strings.Contains(strings.TrimSpace(v.Text), "\n") {
		return s.holds(v.Text, guess)
	}
	return slices.ContainsFunc(s.find(v.Text), func(at span) bool {
		found := v.Text[at.start:at.end]
		return isDocument && strings.ContainsAny(found, `"{}[],\`) || found == strings.TrimSpace(v.Text)
	})
}

func (s *Set) holds(text string, guess bool) bool {
	if len(text) < minLength && len(s.patterns) == 0 {
		return false
	}
	return len(s.find(text)) > 0 || guess && (len(findShapes(nil, text)) > 0 || s.encodesSecret(text))
}

// encodesSecret reports whether text is the base64 of a text with a secret in
// it, as user data often is.
func (s *Set) encodesSecret(text string) bool {
	if len(text) < minInsideLength || len(text)%4 != 0 || strings.ContainsAny(text[:minInsideLength], ":-_. ") {
		return false
	}
	decoded, err := base64.StdEncoding.DecodeString(text)
	return err == nil && utf8.Valid(decoded) && s.ScrubValue(string(decoded)) != string(decoded)
}

// namesSecret reports whether an object is a pair like {name: DB_PASSWORD, value: x}.
func namesSecret(v *value.Value) bool {
	return slices.ContainsFunc([]string{"name", "Name", "key", "Key", "ParameterKey", "ParameterName"}, func(key string) bool {
		return Named(v.Get(key).Str())
	})
}

// replace puts Placeholder for each run of spans, and keeps their line breaks.
func replace(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var b strings.Builder
	done := 0
	for i := 0; i < len(spans); {
		run := spans[i]
		for i++; i < len(spans) && spans[i].start <= run.end; i++ {
			run.end = max(run.end, spans[i].end)
		}
		b.WriteString(text[done:run.start])
		for line := range strings.Lines(text[run.start:run.end]) {
			b.WriteString(Placeholder)
			if strings.HasSuffix(line, "\n") {
				b.WriteByte('\n')
			}
		}
		done = run.end
	}
	return b.String() + text[done:]
}
