package access

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/address"
)

// This file says which AWS policies and statements make an administrator.

const awsAdminPolicies = "AdministratorAccess, PowerUserAccess, IAMFullAccess, AmazonEKSClusterAdminPolicy"

// isAdminAttachment counts the administrator of a cluster's namespaces only if it is of all of them.
func isAdminAttachment(p permission) bool {
	return roleAmong(awsAdminPolicies)(p) || p.what.terms[0].key == "AmazonEKSAdminPolicy" && len(p.conditions) == 0
}

// escalations are the actions that let their holder give themselves any other, if they may take them on one of the targets.
var escalations = []struct{ actions, targets string }{
	{"iam:attachrolepolicy iam:putrolepolicy iam:updateassumerolepolicy", "role/*"},
	{"iam:attachuserpolicy iam:putuserpolicy", "user/* user/${aws:username}"},
	{"iam:createaccesskey iam:createloginprofile iam:updateloginprofile", "user/*"},
	{"iam:attachgrouppolicy iam:putgrouppolicy iam:addusertogroup", "group/*"},
	{"iam:createpolicyversion iam:setdefaultpolicyversion", "policy/*"},
}

// isAdminStatement is for an identity's policy. In a resource's own, * is only that resource.
func isAdminStatement(p permission) bool {
	if !p.isOfIdentity() {
		return false
	}
	if p.what.has("iam:*") && (p.on.isEverything() || p.on.except) && !p.neverAllows("iam:*") {
		return true
	}
	for _, e := range escalations {
		for action := range strings.FieldsSeq(e.actions) {
			if p.what.has(action) && reachesAny(p.on, e.targets) && !p.limitsGranting(action) {
				return true
			}
		}
	}
	return false
}

func (p permission) limitsGranting(action string) bool {
	return p.neverAllows(action) || slices.ContainsFunc(p.conditions, func(c condition) bool { return c.limitsGranting(action) })
}

// reachesAny reports whether one of singles has all of one of the targets, in any account.
func reachesAny(on set, targets string) bool {
	return on.except || slices.ContainsFunc(strings.Fields(targets), func(target string) bool { return isIAMPattern(on.terms[0].key, target) })
}

// isIAMPattern reports whether a pattern for ARNs matches an IAM resource like role/app. A last * stands for all the fields that are left.
func isIAMPattern(pattern, resource string) bool {
	const serviceField, resourceField = 2, 5
	fields := strings.SplitN(pattern, ":", resourceField+1)
	for len(fields) <= resourceField && strings.HasSuffix(pattern, "*") {
		fields = append(fields, "*")
	}
	return len(fields) > resourceField && address.Glob(fields[0], "arn") &&
		address.Glob(fields[serviceField], "iam") && address.Glob(fields[resourceField], resource)
}

// grantingKeys say what is granted or to whom, or are in no request that grants. Any other, like the
// caller's address or MFA, only says when its holder is an administrator.
const grantingKeys = "iam:permissionsboundary iam:policyarn aws:resourcetag/* iam:resourcetag/* aws:requesttag/* iam:awsservicename iam:passedtoservice"

// limitsGranting reports whether the condition keeps an action from making an administrator.
func (c condition) limitsGranting(action string) bool {
	if c.name.key == "iam:policyarn" && strings.HasPrefix(action, "iam:attach") { // such a request always has the key
		return !c.isNegated() && c.operator != "null" && !slices.ContainsFunc(c.values, mayNameAdminPolicy)
	}
	return address.GlobAny(grantingKeys, c.name.key) && c.limits(hasLiteral)
}

func mayNameAdminPolicy(t term) bool {
	return slices.ContainsFunc(strings.Split(awsAdminPolicies, ", "), func(name string) bool { return isIAMPattern(t.key, "policy/"+name) })
}
