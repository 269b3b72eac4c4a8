package unmanaged

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/value"
)

// state is what one root manages.
type state struct {
	*Root
	arguments plan.Arguments
	code      code
	outside   map[string]*plan.Change // what the refresh found changed, by address
	account   string                  // of all its AWS resources; "" unless there can be only one
	places    map[place]bool          // where it has resources, and each account on its own
}

// holder is the resource that manages an object.
type holder struct {
	state    *state
	resource *plan.Resource
}

func newState(root *Root) *state {
	s := &state{Root: root, arguments: root.Plan.Arguments(), outside: map[string]*plan.Change{}, places: map[place]bool{}}
	s.code = code{read: root.Code, modules: map[string]generators{}}
	for i := range root.Plan.Drift {
		s.outside[root.Plan.Drift[i].Address] = &root.Plan.Drift[i]
	}
	if len(root.Plan.Providers().Uses(awsFamily)) == 1 {
		s.account = soleAccount(root.Plan)
	}
	return s
}

// soleAccount goes by the ARNs of IAM resources, which have the account even where the provider was told not to ask for it.
func soleAccount(p *plan.Plan) string {
	sole := ""
	for i := range p.Managed {
		if !strings.HasPrefix(p.Managed[i].Type, "aws_iam_") {
			continue
		}
		switch account := placeOfARN(p.Managed[i].Values().Get("arn").Str()).account; {
		case account == "":
		case sole == "":
			sole = account
		case account != sole:
			return ""
		}
	}
	return sole
}

// placed fills in the account of an identity from this root's state or lists.
func (s *state) placed(id identity) identity {
	if strings.HasPrefix(id.resourceType, awsFamily+"_") {
		id.place = id.or(place{account: s.account})
	}
	return id
}

// shapes has, by type, each set of attributes that the listed identities are made of.
type shapes map[string][][]string

func (sh shapes) add(id identity) {
	isKnown := slices.ContainsFunc(sh[id.resourceType], func(other []string) bool { return slices.Equal(other, id.attributes) })
	if !isKnown {
		sh[id.resourceType] = append(sh[id.resourceType], id.attributes)
	}
}

// cannotTell reports whether a resource has neither an identity nor the attributes that the listed ones of its type are made of.
func (sh shapes) cannotTell(resource *plan.Resource) bool {
	if len(sh[resource.Type]) == 0 || !resource.Identity().IsEmpty() {
		return false
	}
	values := resource.Values()
	isMissing := func(attribute string) bool { return values.Get(attribute) == nil }
	return slices.ContainsFunc(sh[resource.Type], func(attributes []string) bool { return slices.ContainsFunc(attributes, isMissing) })
}

// objectsOf returns the identities of all that a resource manages. OpenTofu, an older provider and a targeted plan
// give a resource no identity, and a provider may change its form, so they are also made of its attributes.
func (s *state) objectsOf(resource *plan.Resource, listed shapes) []identity {
	own := s.placed(identityOf(resource.Type, resource.Identity()))
	rows := slices.Clone(holdings[resource.Type])
	for _, attributes := range listed[resource.Type] {
		if !slices.Equal(attributes, own.attributes) {
			rows = append(rows, holds(resource.Type, attributes...))
		}
	}
	var ids []identity
	if len(own.values) > 0 {
		ids = append(ids, own)
	} else {
		rows = append(rows, holds(resource.Type, "id"), holds(resource.Type, "arn"))
	}
	if len(rows) == 0 {
		return ids
	}
	values := resource.Values()
	at := placeOfValues(values).or(own.place)
	for _, row := range rows {
		for _, combination := range combinations(values, row.paths) {
			ids = append(ids, identity{place: at, resourceType: row.objectType, values: combination})
		}
	}
	return ids
}

func placeOfValues(values *value.Value) place {
	return placeOfARN(values.Get("arn").Str()).or(place{region: values.Get(regionAttribute).Str()})
}

// combinations has one text from each path, in every way.
func combinations(values *value.Value, paths []string) [][]string {
	all := [][]string{nil}
	for _, path := range paths {
		var longer [][]string
		for _, text := range textsAt(values, path) {
			for _, start := range all {
				longer = append(longer, append(slices.Clip(start), text))
			}
		}
		all = longer
	}
	return all
}

func (s *state) notePlace(at place) {
	s.places[at] = true
	s.places[place{account: at.account}] = true
}

// SecurityGroups returns the IDs of the groups whose rules a root manages or shows.
func SecurityGroups(p *plan.Plan) []string {
	attributes := map[string]string{
		securityGroupType:            "id",
		"aws_default_security_group": "id",
		"aws_security_group_rule":    "security_group_id",
		"aws_eks_cluster":            "vpc_config.cluster_security_group_id",
	}
	var ids []string
	for i := range p.Managed {
		if path, ok := attributes[p.Managed[i].Type]; ok {
			ids = append(ids, textsAt(p.Managed[i].Values(), path)...)
		}
	}
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" })
}
