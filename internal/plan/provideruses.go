package plan

import (
	"maps"
	"slices"
	"strings"
)

// ProviderUse is a provider configuration, and what the code uses it for.
type ProviderUse struct {
	Key      string // for one of the root module, as a `provider` argument names it
	InModule bool   // a child module configures it
	// IsConfigured says that it has a block with settings.
	IsConfigured bool
	// Manages and Reads say that a resource, or a data source, has it.
	Manages, Reads bool
}

// Uses lists the configurations of a provider, such as aws, sorted by their keys.
func (ps *Providers) Uses(family string) []ProviderUse {
	uses := map[string]ProviderUse{}
	for _, key := range ps.families[family] {
		block := ps.blocks[key]
		uses[key] = ProviderUse{Key: key, InModule: block.Module != "", IsConfigured: len(block.Settings) > 0}
	}
	for resource, config := range ps.resources {
		use, isOfFamily := uses[config.Key]
		if !isOfFamily {
			continue
		}
		if isManagedBlock(resource) {
			use.Manages = true
		} else {
			use.Reads = true
		}
		uses[config.Key] = use
	}
	return slices.SortedFunc(maps.Values(uses), func(a, b ProviderUse) int { return strings.Compare(a.Key, b.Key) })
}

// KeyOf returns the key of the configuration that manages a resource instance, or "" if the plan does not show it.
func (ps *Providers) KeyOf(instance, family string) string {
	config := ps.configured(instance, family)
	if config.InDoubt {
		return ""
	}
	return config.Key
}

// isManagedBlock takes an address without keys. Modules and managed resources have two steps each, and the other modes three.
func isManagedBlock(block string) bool { return strings.Count(block, ".")%2 == 1 }
