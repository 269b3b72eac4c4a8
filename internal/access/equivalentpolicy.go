package access

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/value"
)

// AreEquivalentPolicies reports whether two AWS policy documents differ only in how a service may respell one: in order,
// in lists of one, in the case of actions, and in how actions are spread over statements. It does not ask whether one
// statement covers another, since a grant to a user is not the same as one to its account.
func AreEquivalentPolicies(a, b *value.Value) bool {
	ours := spellStatements(a)
	isSameLanguage := a.Get("Version").Str() == b.Get("Version").Str() // an old one has no variables
	return isSameLanguage && len(ours) > 0 && maps.Equal(ours, spellStatements(b))
}

// spellStatements gives each action of each statement one spelling. It returns none if a statement cannot be read.
func spellStatements(document *value.Value) map[string]bool {
	spellings := map[string]bool{}
	for _, statement := range oneOrMany(document.Get("Statement")) {
		if statement.Get("Effect").Str() == "" {
			return nil
		}
		rest := spellAllButActions(&statement)
		actions := oneOrMany(statement.Get("Action"))
		if len(actions) == 0 {
			spellings[rest] = true
		}
		for _, action := range actions {
			spellings[rest+spellSet(&action, strings.ToLower)] = true
		}
	}
	return spellings
}

func spellAllButActions(statement *value.Value) string {
	var spelling strings.Builder
	value.Members(nil, statement, func(key string, _, member *value.Value) {
		switch key {
		case "Sid", "Action":
		case "NotAction":
			spelling.WriteString(key + spellSet(member, strings.ToLower))
		case "Principal", "NotPrincipal":
			spelling.WriteString(key + spellPrincipals(member))
		default:
			spelling.WriteString(key + spellSet(member, asWritten))
		}
	})
	return spelling.String()
}

func spellPrincipals(principals *value.Value) string {
	if principals.Str() == "*" {
		principals = value.Checked(`{"AWS":"*"}`)
	}
	return spellSet(principals, func(principal string) string { return wholeAccount.ReplaceAllString(principal, "$1$2") })
}

func asWritten(text string) string { return text }

// spellSet spells a scalar like a list of it, a list in any order alike, and an object member by member.
func spellSet(v *value.Value, spell func(string) string) string {
	var parts []string
	if v.Is(value.Object) {
		value.Members(nil, v, func(key string, _, member *value.Value) {
			parts = append(parts, fmt.Sprintf("%q:%s", key, spellSet(member, spell)))
		})
		return "{" + strings.Join(parts, ",") + "}"
	}
	for _, element := range oneOrMany(v) {
		if element.IsScalar() {
			parts = append(parts, fmt.Sprintf("%q", spell(element.Text)))
		} else {
			parts = append(parts, spellSet(&element, spell))
		}
	}
	slices.Sort(parts)
	return "[" + strings.Join(slices.Compact(parts), ",") + "]"
}

func oneOrMany(v *value.Value) []value.Value {
	if v.IsScalar() || v.Is(value.Object) {
		return []value.Value{*v}
	}
	return v.Elements()
}
