package secret

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/value"
)

// Hide sets Withheld on the scalars in v that are secret as a whole, and SecretKey on the
// members whose keys hold a secret. What is only a part of a string is left to ScrubValue.
func (s *Set) Hide(root *value.Value, owner Owner) {
	walk(root, owner, func(v, parent *value.Value, l label) bool {
		isAttribute := parent == root && owner.Type != ""
		if parent.Is(value.Object) && !isAttribute {
			v.SecretKey = s.isSecretKey(v.Key, parent.HasFreeKeys() || parent == root)
		}
		if v.Hidden {
			return false
		}
		if v.IsScalar() {
			v.Withheld = s.whyWithheld(v, l)
		}
		return v.Withheld == 0
	})
	if owner.Type == "helm_release" {
		hideHelmsCopy(root)
	}
}

func (s *Set) whyWithheld(v *value.Value, l label) value.Why {
	if why := l.why(v); why != 0 {
		return why
	}
	isCopy := false
	switch {
	case v.Kind == value.Number:
		isCopy = len(s.find(v.Text)) > 0
	case v.Document() != nil:
		isCopy = s.spansStrings(v.Text)
	case strings.Contains(v.Text, "\n"): // cutting it out would tell its lines apart
		isCopy = s.isKnown(v.Text)
	}
	if isCopy {
		return value.Copied
	}
	return 0
}

var attributeName = regexp.MustCompile(`^[A-Za-z]\w*$`)

// isSecretKey lets a secret that is a common word spoil no name that has it as a part.
func (s *Set) isSecretKey(key string, isFree bool) bool {
	found, _ := s.findAll(key, inValue, 0)
	if len(found) > 0 && !attributeName.MatchString(key) {
		return true
	}
	return slices.ContainsFunc(found, func(at span) bool {
		isWholeKey := at.of(key) == key && !Named(key) // beside a password "password", the key password is a name still
		return isFree && isWholeKey || !isWord(at.of(key))
	})
}

// spansStrings reports whether a secret in a JSON text reaches over a quote that opens or closes a string.
// No single value of the document holds it then.
func (s *Set) spansStrings(document string) bool {
	return slices.ContainsFunc(s.find(document), func(at span) bool {
		for i := at.start; i < at.end; i++ {
			if document[i] == '"' && !isEscaped(document, i) {
				return true
			}
		}
		return false
	})
}

func isEscaped(text string, i int) bool {
	backslashes := i - len(strings.TrimRight(text[:i], `\`))
	return backslashes%2 == 1
}

// hideHelmsCopy hides metadata.values, where the provider repeats a release's values as JSON and without their marks.
func hideHelmsCopy(release *value.Value) {
	isMarked := false
	for _, attribute := range []string{"values", "set", "set_list"} {
		release.Get(attribute).Walk(func(v *value.Value) bool {
			isMarked = isMarked || v.Hidden
			return !isMarked
		})
	}
	release.Get("metadata").Walk(func(v *value.Value) bool {
		if isMarked && v.Key == "values" && v.Kind == value.String {
			v.Withheld = value.Copied
		}
		return true
	})
}
