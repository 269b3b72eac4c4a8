package address

import "strings"

// IsPrefix reports whether text names a module or a resource, with or without keys, and is no pattern.
func IsPrefix(text string) bool {
	parts := split(text)
	for i, p := range parts {
		isTypeWithKey := i%2 == 0 && p.key != ""
		isAfterResource := i%2 == 0 && i > 0 && parts[i-2].name != "module"
		if p.name == "" || strings.ContainsAny(p.name, "* ") || p.key == "[*]" || isTypeWithKey || isAfterResource {
			return false
		}
	}
	return len(parts)%2 == 0
}

// IsUnder reports whether an address starts with the whole steps of prefix.
// A step without a key stands for all its instances.
func IsUnder(prefix, address string) bool {
	steps := split(prefix)
	parts := split(address)
	if len(steps) > len(parts) {
		return false
	}
	for i, step := range steps {
		if step.name != parts[i].name || step.key != "" && step.key != parts[i].key {
			return false
		}
	}
	return true
}

// Depth orders prefixes: of two that an address is under, the narrower is deeper.
func Depth(prefix string) int {
	depth := 0
	for _, p := range split(prefix) {
		depth++
		if p.key != "" {
			depth++
		}
	}
	return depth
}

// CommonPrefix returns the narrowest module or resource that all the addresses are under, or "".
func CommonPrefix(addresses []string) string {
	if len(addresses) == 0 {
		return ""
	}
	common := split(addresses[0])
	for _, address := range addresses[1:] {
		parts := split(address)
		common = common[:min(len(common), len(parts))]
		for i := range common {
			if common[i].name != parts[i].name {
				common = common[:i]
				break
			}
			if common[i].key != parts[i].key {
				common[i].key = ""
			}
		}
	}
	wholeSteps := len(common) - len(common)%2
	return join(common[:wholeSteps], func(key string) string { return key })
}
