package access

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/address"
)

// This file says which principals and conditions of an AWS policy let in callers from any account.

func isPublicPrincipal(who set, conditions []condition) bool {
	conditions = withDemandedKeys(conditions)
	principal := who.terms[0]
	if isGitHub(principal) && !who.except { // it vouches for every repository there is
		return !slices.ContainsFunc(conditions, condition.limitsRepositories)
	}
	isAnyone := who.except || principal.text == "*"
	return isAnyone && !slices.ContainsFunc(conditions, condition.limitsCallers)
}

// limitingKeys say who is asking or from where, if their pattern is narrow. Those without a colon are attributes.
// A key whose value any account can choose, like aws:username, aws:VpcSourceIp or kms:ViaService, has no row.
var limitingKeys = []struct {
	keys     string
	isNarrow func(pattern string) bool
}{
	{"aws:principalarn aws:sourcearn aws:sourcevpcarn s3:dataaccesspointarn source_arn", fixesAccount},
	{"aws:principalaccount aws:sourceaccount aws:sourceowner kms:calleraccount s3:dataaccesspointaccount source_account", fixesID},
	{"aws:principalorgid aws:principalorgpaths aws:sourceorgid aws:sourceorgpaths principal_org_id organization_id condition", fixesID},
	{"aws:userid aws:sourcevpc aws:sourcevpce aws:vpceaccount aws:vpceorgid aws:vpceorgpaths vpc_options", fixesID},
	{"vpc-lattice-svcs:sourcevpc vpc-lattice-svcs:sourcevpcowneraccount", fixesID},
	{"aws:sourceip aws:principalservicename elasticfilesystem:accessedviamounttarget lambda:eventsourcetoken sns:endpoint", hasLiteral},
}

// limitsCallers reports whether only some of the world can meet the condition.
func (c condition) limitsCallers() bool {
	for _, row := range limitingKeys {
		if address.GlobAny(row.keys, c.name.key) {
			return c.limits(row.isNarrow)
		}
	}
	return false
}

// fixesID is for a value that starts with an id which AWS gives out, like o-1/r-1/* or AROA1:*.
func fixesID(pattern string) bool {
	end := strings.IndexAny(pattern, separators)
	return end > 0 && !hasWildcard(pattern[:end])
}

// fixesAccount is for an ARN. A bucket's has no account, but only one account has a bucket of that name.
func fixesAccount(pattern string) bool {
	const serviceField, accountField, resourceField = 2, 4, 5
	fields := strings.SplitN(pattern, ":", resourceField+1)
	isFixed := func(text string) bool { return text != "" && !hasWildcard(text) }
	if len(fields) <= resourceField {
		return false
	}
	bucket, _, _ := strings.Cut(fields[resourceField], "/")
	return isFixed(fields[accountField]) || fields[serviceField] == "s3" && isFixed(bucket) && bucket != "accesspoint"
}

const (
	githubIssuer  = "token.actions.githubusercontent.com"
	githubSubject = githubIssuer + ":sub"

	// ownerClaims are those whose value starts with a name or an id that only one owner has.
	ownerClaims = `(?:repo|repository|repository_id|repository_owner|repository_owner_id|job_workflow_ref|workflow_ref|enterprise|enterprise_id)`
	wholeOwner  = `:[^*?/:@]+(?:[/:@]|$)`
)

var (
	claimWithOwner = regexp.MustCompile(`^` + ownerClaims + wholeOwner)
	// A subject is claims and their values, with colons between them. Each repository chooses which.
	subjectWithOwner = regexp.MustCompile(`(?:^|:)` + ownerClaims + wholeOwner)
)

func isGitHub(principal term) bool { return strings.HasSuffix(principal.text, "/"+githubIssuer) }

// limitsRepositories demands an owner's whole name, since anyone can register one that matches acme*.
func (c condition) limitsRepositories() bool {
	claim, isOfGitHub := strings.CutPrefix(c.name.key, githubIssuer+":")
	isOpen := func(t term) bool {
		switch {
		case hasWildcard(t.key) && !c.hasWildcards(): // no token has such a value
			return false
		case c.name.key == githubSubject:
			return !subjectWithOwner.MatchString(t.key)
		}
		return !claimWithOwner.MatchString(claim + ":" + t.key)
	}
	return isOfGitHub && c.demandsAValue() && !slices.ContainsFunc(c.values, isOpen)
}
