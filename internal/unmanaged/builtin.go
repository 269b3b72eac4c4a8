package unmanaged

import (
	"fmt"
	"slices"

	"github.com/tfwarden/tfwarden/internal/hclfile"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

func (q *Query) addBuiltIn(request Request) {
	uses := request.Plan.Providers().Uses(awsFamily)
	if len(uses) == 0 {
		const why = "the built-in list has only AWS types, and this root has no AWS provider. " +
			"If its providers can list anything, add a `.tfquery.hcl` file"
		q.gaps = append(q.gaps, notListed(result.GapNoProvider, why))
		return
	}
	if !slices.ContainsFunc(builtInTypes, request.Schema.canListAll) {
		q.gaps = append(q.gaps, notListed(result.GapSkipped, "this version of the AWS provider lists nothing. Upgrade it"))
		return
	}
	types := q.chooseTypes(request)
	regions := furtherRegions(request.Plan)
	for _, provider := range q.chooseProviders(uses) {
		for _, resourceType := range types {
			q.addList(resourceType, source{provider: provider})
			if !request.Schema.isRegional(resourceType) {
				continue
			}
			for _, region := range regions[provider] {
				q.addList(resourceType, source{provider: provider, region: hclfile.Quote(region)})
			}
		}
	}
}

func (q *Query) addList(resourceType string, from source) {
	q.lists = append(q.lists, list{source: from, resourceType: resourceType, name: fmt.Sprint("tfwarden_", len(q.lists)), limit: limit})
}

// chooseTypes leaves out what the provider cannot list, and what is ignored as a whole.
func (q *Query) chooseTypes(request Request) []string {
	var types, unlistable []string
	ignored := newIgnoreList(request.Ignore)
	for _, resourceType := range builtInTypes {
		switch {
		case ignored.hasWholeType(resourceType, request.Root):
		case request.Schema.canListAll(resourceType):
			types = append(types, resourceType)
		default:
			unlistable = append(unlistable, resourceType)
		}
	}
	if len(unlistable) > 0 {
		q.unlisted = unlistable
		q.notes = append(q.notes, "Not listed, because this version of the AWS provider cannot: "+prose.Codes(unlistable, len(unlistable))+".")
	}
	return types
}

// noteUnlistedGrants is for a root with lists of its own. It names the built-in ones that watched over its resources' access.
func (q *Query) noteUnlistedGrants(request Request) {
	manages := map[string]bool{}
	for i := range request.Plan.Managed {
		manages[request.Plan.Managed[i].Type] = true
	}
	ignored := newIgnoreList(request.Ignore)
	for _, resourceType := range builtInTypes {
		isListed := slices.ContainsFunc(q.lists, func(l list) bool { return l.resourceType == resourceType })
		isWanted := manages[childTypes[resourceType].parent] && !ignored.hasWholeType(resourceType, request.Root)
		if isWanted && !isListed && request.Schema.canListAll(resourceType) {
			q.unlisted = append(q.unlisted, resourceType)
		}
	}
	if len(q.unlisted) > 0 {
		note := "This root's query files replace the built-in list, and leave out " + prose.Codes(q.unlisted, len(q.unlisted)) +
			". To see the access that is given to its resources by hand, add a list of each."
		q.notes = append(q.notes, note)
	}
}

// chooseProviders leaves out a configuration that only data sources have, whose account may be someone else's,
// and the empty one that is implied beside aliases.
func (q *Query) chooseProviders(uses []plan.ProviderUse) []string {
	var chosen, ofRoot, ofModules []string
	for _, use := range uses {
		if use.InModule {
			ofModules = append(ofModules, use.Key)
			continue
		}
		ofRoot = append(ofRoot, use.Key)
		if use.Manages || use.IsConfigured && !use.Reads {
			chosen = append(chosen, use.Key)
		}
	}
	if len(ofModules) > 0 {
		text := "Nothing was listed with " + prose.Codes(ofModules, 5) + ": a query cannot use a provider that a child module configures. " +
			"Move its block to the root."
		q.gaps = append(q.gaps, result.Gap{Kind: result.GapOutOfReach, Text: text})
	}
	if len(chosen) == 0 && len(ofModules) == 0 {
		return ofRoot
	}
	return chosen
}

// furtherRegions has, by provider configuration, the regions that only a resource's own `region` argument leads to.
func furtherRegions(p *plan.Plan) map[string][]string {
	type use struct{ provider, region string }
	isDefault := map[use]bool{}
	providers := p.Providers()
	arguments := p.Arguments()
	for i := range p.Managed {
		resource := &p.Managed[i]
		u := use{providers.KeyOf(resource.Address, awsFamily), resource.Values().Get(regionAttribute).Str()}
		if u.region != "" && arguments.HasBlock(resource.Address) {
			isDefault[u] = isDefault[u] || !arguments.Sets(resource.Address, regionAttribute)
		}
	}
	regions := map[string][]string{}
	for u := range isDefault {
		if !isDefault[u] {
			regions[u.provider] = append(regions[u.provider], u.region)
		}
	}
	for _, ofProvider := range regions {
		slices.Sort(ofProvider)
	}
	return regions
}
