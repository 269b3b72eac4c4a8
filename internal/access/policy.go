package access

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/address"
	"github.com/tfwarden/tfwarden/internal/value"
)

// This file reads AWS policy documents, wherever they stand.

var (
	// A grantingPolicy is an identity's or a resource's.
	grantingPolicy = &dialect{allows: "allows {what}{ on }{ to }", what: "an action", isPublic: isPublicPrincipal, isAdmin: isAdminStatement}
	// A limitingPolicy grants nothing: it says how much other policies may.
	limitingPolicy = &dialect{allows: "lets other policies allow {what}{ on }{ to }", what: "an action"}
)

const (
	trustPolicy  = "assume_role_policy"
	inlinePolicy = "inline_policy"
)

const limitingTypes = "aws_organizations_policy aws_vpc_endpoint aws_vpc_endpoint_policy"

// policyOwners name what a resource's policy is for, if that is not the resource itself.
const policyOwners = `role user group permission_set_arn bucket access_point_arn queue_url repository repository_name secret_arn key_id
	file_system_id rest_api_id backup_vault_name event_bus_name destination_name vpc_endpoint_id domain domain_name resource_arn`

// A search domain in a VPC has no public endpoint, whatever its policy says.
const (
	searchDomains = "aws_opensearch_domain aws_elasticsearch_domain"
	vpcOptions    = "vpc_options"
)

func isBlock(p place) bool { return p.value.Is(value.Object) }

func readPolicies(resourceType string, resource place) []permission {
	var common permission
	if address.GlobAny(searchDomains, resourceType) && slices.ContainsFunc(resource.all(vpcOptions), isBlock) {
		common.conditions = []condition{{operator: "stringequals", name: literal(vpcOptions)}}
	}
	var permissions []permission
	for i := range resource.value.Items {
		attribute := &resource.value.Items[i]
		if !mayHoldPolicy(attribute) {
			continue
		}
		for _, document := range policiesIn(resource.below(attribute)) {
			common.dialect = dialectOf(resourceType, attribute.Key)
			common.home = policyHome(resourceType, resource, attribute.Key)
			permissions = append(permissions, readDocument(document, common)...)
		}
	}
	return permissions
}

func dialectOf(resourceType, attribute string) *dialect {
	isStackPolicy := resourceType == "aws_cloudformation_stack" && attribute == "policy_body" // its Principal must be *
	if isStackPolicy || address.GlobAny(limitingTypes, resourceType) {
		return limitingPolicy
	}
	return grantingPolicy
}

func readDocument(document place, common permission) []permission {
	var statements []permission
	for _, statement := range document.all("Statement") {
		if p := readStatement(statement, common); len(p.what.terms) > 0 {
			statements = append(statements, p)
		}
	}
	denials := filter(statements, func(p permission) bool { return p.denies })
	for i := range statements {
		if !statements[i].denies {
			statements[i].denials = denials
		}
	}
	return statements
}

// policyHome gives a role's inline policies one home, whichever resource has them.
func policyHome(resourceType string, resource place, attribute string) home {
	switch {
	case attribute == inlinePolicy && resourceType == "aws_iam_role":
		h := homeOf("policy", resource, "name")
		h.owner.ownerKind = kindOf("role")
		return h
	case resourceType == "aws_sns_topic_policy":
		return homeOf(attribute, resource, "arn")
	case strings.HasSuffix(resourceType, "_policy"):
		return homeOf(attribute, resource, policyOwners)
	}
	return homeOf(attribute, resource, "")
}

func policiesIn(p place) []place {
	switch {
	case p.value.Kind == value.String && strings.Contains(p.value.Text, `"Statement"`) && p.value.Document() != nil:
		return policiesIn(p.below(p.value.Document()))
	case p.value.Get("Statement") != nil:
		return []place{p}
	}
	var found []place
	for i := range p.value.Items {
		if item := &p.value.Items[i]; mayHoldPolicy(item) {
			found = append(found, policiesIn(p.below(item))...)
		}
	}
	return found
}

func mayHoldPolicy(v *value.Value) bool {
	return len(v.Items) > 0 || strings.Contains(v.Text, `"Statement"`)
}

func readStatement(statement place, p permission) permission {
	statement = statement.alone()
	p.denies = statement.first("Effect") == "Deny"
	if p.denies { // the resource's conditions limit only what it allows
		p.conditions = nil
	}
	p.what = readElement(statement, "Action", func(key string) string { return strings.ToLower(strings.Replace(key, "*:*", "*", 1)) })
	p.on = readElement(statement, "Resource", asWritten)
	p.who = readElement(statement, "Principal", principalKey)
	if len(p.on.terms) == 0 {
		p.on = setOf(nil)
	}
	if len(p.who.terms) == 0 {
		p.who = setOf(nil)
	}
	for _, block := range statement.all("Condition") {
		p.conditions = slices.Concat(p.conditions, readConditions(block))
	}
	return p
}

// readElement reads one like Action, or its opposite NotAction.
func readElement(statement place, name string, keyOf func(string) string) set {
	s := set{except: statement.value.Get("Not"+name) != nil}
	if s.except {
		name = "Not" + name
	}
	for _, element := range statement.all(name) {
		s.terms = append(s.terms, scalarsIn(element)...)
	}
	for i := range s.terms {
		s.terms[i].key = keyOf(s.terms[i].key)
	}
	return s
}

func scalarsIn(p place) []term {
	if p.value.IsScalar() || p.value.Is(value.Unknown) {
		return []term{p.term()}
	}
	var terms []term
	for i := range p.value.Items {
		terms = append(terms, scalarsIn(p.below(&p.value.Items[i]))...)
	}
	return terms
}

func readConditions(block place) []condition {
	var conditions []condition
	for i := range block.value.Items {
		operator := block.below(&block.value.Items[i])
		for j := range operator.value.Items {
			entry := operator.below(&operator.value.Items[j])
			name := term{text: entry.value.Key, key: strings.ToLower(entry.value.Key), hidden: operator.hidden}
			conditions = append(conditions, condition{operator: operatorFor(name, operator.value.Key), name: name, values: scalarsIn(entry)})
		}
	}
	return conditions
}

var qualifiers = strings.NewReplacer("forallvalues:", "", "foranyvalue:", "", "ifexists", "")

// operatorFor drops the qualifiers that mean nothing for a key of which every request has one value.
func operatorFor(name term, operator string) string {
	operator = strings.ToLower(operator)
	if name.key == githubSubject {
		return qualifiers.Replace(operator)
	}
	return operator
}

var wholeAccount = regexp.MustCompile(`^(?:arn:aws[\w-]*:iam::(\d{12}):root|(\d{12}))$`)

// principalKey lets an account, in either spelling, cover its roles and users.
func principalKey(principal string) string {
	if m := wholeAccount.FindStringSubmatch(principal); m != nil {
		return "arn:*::" + m[1] + m[2] + ":*"
	}
	return principal
}

// isOfIdentity reports whether a statement names no principal, and so is for whoever has the policy.
func (p permission) isOfIdentity() bool { return p.who.isEverything() && p.who.terms[0].text == "" }

// trustsAnAccount reports whether it lets a whole account take a role. That may be anyone's account.
func (p permission) trustsAnAccount() bool {
	return p.dialect == grantingPolicy && p.what.has("sts:assumerole") && wholeAccount.MatchString(p.who.terms[0].text)
}
