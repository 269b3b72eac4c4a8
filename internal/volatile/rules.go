// Package volatile is about the attributes that differ in every plan: what the
// config's rules make of a plan, and which values look as if they need a rule.
package volatile

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/address"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/value"
)

// Rule calls one attribute volatile, or without a Path a whole output.
type Rule struct {
	Address string
	Path    value.Path
}

// ID names the rule in a record, and so never changes.
func (r Rule) ID() string {
	sum := sha256.Sum256([]byte(r.Address + "\n" + r.Path.String()))
	return base64.RawURLEncoding.EncodeToString(sum[:9])
}

func (r Rule) isFor(c *plan.Change) bool {
	if c.Type != "" {
		return len(r.Path) > 0 && address.Match([]string{r.Address}, c.Address)
	}
	return strings.HasPrefix(r.Address, config.OutputPrefix) && address.Glob(r.Address, c.Key())
}

// Rules are those of one root.
type Rules []Rule

// For returns the rules of a root.
func For(root string, entries []config.Volatile) Rules {
	var rules Rules
	for _, entry := range entries {
		if !config.Concerns(entry.Root, root) {
			continue
		}
		if len(entry.Attributes) == 0 {
			rules = append(rules, Rule{Address: entry.Address})
		}
		for _, attribute := range entry.Attributes {
			rules = append(rules, Rule{Address: entry.Address, Path: attribute.Path})
		}
	}
	return rules
}

// Within keeps the rules that others has too.
func (r Rules) Within(others Rules) Rules {
	ids := others.IDs()
	return slices.DeleteFunc(slices.Clone(r), func(rule Rule) bool { return !slices.Contains(ids, rule.ID()) })
}

// IDs lists those of the rules, sorted.
func (r Rules) IDs() []string {
	var ids []string
	for _, rule := range r {
		ids = append(ids, rule.ID())
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// of returns the rules for a change.
func (r Rules) of(c *plan.Change) Rules {
	var matching Rules
	for _, rule := range r {
		if rule.isFor(c) {
			matching = append(matching, rule)
		}
	}
	return matching
}

// paths lists the places that the rules name, and those where a provider repeats them.
func (r Rules) paths() []value.Path {
	var paths []value.Path
	for _, rule := range r {
		paths = append(paths, plan.WithMirrors(rule.Path)...)
	}
	return paths
}
