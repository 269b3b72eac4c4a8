// Package address takes resource addresses apart and matches them against patterns.
package address

import (
	"slices"
	"strings"
)

// part is one name of an address with its instance key: db["a"] or aws_db_instance.
type part struct {
	name string
	key  string // with its brackets, or ""
}

// split cuts an address at the dots outside instance keys.
func split(address string) []part {
	parts := make([]part, 0, strings.Count(address, ".")+1)
	start := 0
	keyAt := -1
	quoted := false
	for i := 0; i <= len(address); i++ {
		switch {
		case i == len(address), address[i] == '.' && !quoted:
			if keyAt < 0 {
				keyAt = i
			}
			parts = append(parts, part{name: address[start:keyAt], key: address[keyAt:i]})
			start = i + 1
			keyAt = -1
		case quoted && address[i] == '\\' && i+1 < len(address):
			i++
		case address[i] == '"':
			quoted = !quoted
		case address[i] == '[' && keyAt < 0:
			keyAt = i
		}
	}
	return parts
}

// join spells parts as an address, with the keys that key gives for theirs.
func join(parts []part, key func(string) string) string {
	var b strings.Builder
	for i, p := range parts {
		if i > 0 {
			b.WriteByte('.')
		}
		b.WriteString(p.name)
		if p.key != "" {
			b.WriteString(key(p.key))
		}
	}
	return b.String()
}

// Group returns the address with [*] for each instance key, or "" if it has none.
func Group(address string) string {
	if !strings.Contains(address, "[") {
		return ""
	}
	return join(split(address), func(string) string { return "[*]" })
}

// Blocks names the blocks that lead to an instance, without keys: module.a, module.b, aws_db_instance.main.
func Blocks(address string) []string {
	var names []string
	withoutKeys := func(string) string { return "" }
	parts := split(address)
	for len(parts) >= 2 && parts[0].name == "module" {
		names = append(names, join(parts[:2], withoutKeys))
		parts = parts[2:]
	}
	if len(parts) > 0 {
		names = append(names, join(parts, withoutKeys))
	}
	return names
}

// Block is the address of an instance's block: its own, without any key.
func Block(address string) string { return strings.Join(Blocks(address), ".") }

// Module returns the first depth modules of an address, without keys. It is "" for a resource of the root itself.
func Module(address string, depth int) string {
	calls := slices.DeleteFunc(Blocks(address), func(name string) bool { return !strings.HasPrefix(name, "module.") })
	return strings.Join(calls[:min(len(calls), depth)], ".")
}

// Match reports whether any pattern covers the address. In a pattern * matches
// any run of characters and all else is literal. It is tried on the whole
// address and on each tail that starts after a module, with and without
// instance keys.
func Match(patterns []string, address string) bool {
	if len(patterns) == 0 || address == "" {
		return false
	}
	parts := split(address)
	for !matchParts(patterns, parts) {
		inModule := len(parts) >= 3 && parts[0].name == "module"
		if !inModule {
			return false
		}
		parts = parts[2:]
	}
	return true
}

// matchParts tries the patterns with all instance keys, without the last, and without any.
func matchParts(patterns []string, parts []part) bool {
	whole := join(parts, func(key string) string { return key })
	forms := []string{
		whole,
		strings.TrimSuffix(whole, parts[len(parts)-1].key),
		join(parts, func(string) string { return "" }),
	}
	for _, pattern := range patterns {
		for _, form := range forms {
			if Glob(pattern, form) {
				return true
			}
		}
	}
	return false
}

// GlobAny is Glob for several patterns, with white space between them.
func GlobAny(patterns, text string) bool {
	for pattern := range strings.FieldsSeq(patterns) {
		if Glob(pattern, text) {
			return true
		}
	}
	return false
}

// Glob reports whether text matches a pattern in which only * is special.
func Glob(pattern, text string) bool {
	literal, pattern, more := strings.Cut(pattern, "*")
	text, ok := strings.CutPrefix(text, literal)
	if !ok || !more {
		return ok && text == ""
	}
	for {
		literal, pattern, more = strings.Cut(pattern, "*")
		if !more {
			return strings.HasSuffix(text, literal)
		}
		_, text, ok = strings.Cut(text, literal)
		if !ok {
			return false
		}
	}
}
