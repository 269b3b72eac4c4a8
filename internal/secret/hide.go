package secret

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tfwarden/tfwarden/internal/value"
)

// Hide sets Hidden on whatever in v contains a secret or is named as one.
func (s *Set) Hide(v *value.Value) {
	s.hide(v, false, true)
}

// HideKnown is Hide for the secrets that were added, without guessing at others.
func (s *Set) HideKnown(v *value.Value) {
	s.hide(v, false, false)
}

// hide takes named to say that what leads to v calls it a secret, and guess to
// say that names and shapes count beside the known secrets.
func (s *Set) hide(v *value.Value, named, guess bool) {
	if v == nil || v.Hidden {
		return
	}
	switch v.Kind {
	case value.String, value.Number:
		hiddenByName := named && couldBeSecret(v)
		v.Hidden = hiddenByName || s.hidesWhole(v, guess)
		if !v.Hidden {
			s.hide(v.Document(), false, guess)
		}
	case value.List:
		s.hideElements(v, named, guess)
	case value.Object:
		s.hideMembers(v, named, guess)
	default:
	}
}

func (s *Set) hideElements(list *value.Value, named, guess bool) {
	for i := range list.Items {
		element := &list.Items[i]
		afterFlag := guess && isSecretFlag(list.At(i-1).Str()) && !strings.HasPrefix(element.Text, "--")
		s.hide(element, named || afterFlag, guess)
	}
}

func (s *Set) hideMembers(object *value.Value, named, guess bool) {
	isSecretPair := guess && namesSecret(object)
	valueIsSecret := named || isSecretPair
	allPasswords := guess && named && strings.HasSuffix(strings.ToLower(object.Key), "passwords")
	for i := range object.Items {
		m := &object.Items[i]
		if !object.Hidden {
			object.Hidden = s.holds(m.Key, guess)
		}
		isSecretValue := valueIsSecret && strings.HasSuffix(strings.ToLower(m.Key), "value")
		hasSecretName := guess && Named(m.Key)
		s.hide(m, isSecretValue || hasSecretName || allPasswords, guess)
	}
}

// couldBeSecret rules out the switches and small numbers that stand under a secret's name.
func couldBeSecret(scalar *value.Value) bool {
	if slices.Contains(notSecrets, scalar.Text) {
		return false
	}
	return scalar.Kind == value.String || len(scalar.Text) >= minLength
}

// isSecretFlag reports whether an argument says that the next is a secret, as in ["--password", "x"].
func isSecretFlag(argument string) bool {
	flag, isFlag := strings.CutPrefix(argument, "--")
	return isFlag && !strings.ContainsAny(flag, "= ") && Named(flag)
}

// hidesWhole reports whether a string must go as a whole. A document or a script
// need not, where its secrets can be cut out: one marked word would otherwise
// hide a whole policy, and with it the change that matters.
func (s *Set) hidesWhole(v *value.Value, guess bool) bool {
	if !guess {
		return s.holds(v.Text, guess)
	}
	isDocument := v.Document() != nil
	trimmed := strings.TrimSpace(v.Text)
	if !isDocument && !strings.Contains(trimmed, "\n") {
		return s.holds(v.Text, guess)
	}
	return slices.ContainsFunc(s.find(v.Text), func(at span) bool {
		found := v.Text[at.start:at.end]
		spansSyntax := isDocument && strings.ContainsAny(found, jsonSyntax)
		return spansSyntax || found == trimmed
	})
}

const jsonSyntax = `"{}[],\`

// SpansSyntax reports whether a secret in a JSON text may reach beyond one of its strings.
func (s *Set) SpansSyntax(text string) bool {
	return slices.ContainsFunc(s.find(text), func(at span) bool { return strings.ContainsAny(text[at.start:at.end], jsonSyntax) })
}

func (s *Set) holds(text string, guess bool) bool {
	if len(text) < minLength && len(s.patterns) == 0 {
		return false
	}
	if len(s.find(text)) > 0 {
		return true
	}
	if !guess {
		return false
	}
	return len(findShapes(nil, text)) > 0 || s.encodesSecret(text)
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
