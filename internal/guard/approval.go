package guard

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tfwarden/tfwarden/internal/prose"
)

// Review is one review of a pull request.
type Review struct {
	Author      string
	State       string // as GitHub's API spells it
	SubmittedAt time.Time
}

// Approvals returns who approved a pull request since its destroys were first
// posted, and why the other approvals do not count. Whether those people have
// write access is for the caller to ask.
//
// It goes by time and not by commit: GitHub moves an approval to a new head
// after a rebase.
func (r Rules) Approvals(reviews []Review, author string, since time.Time) (logins, rejected []string) {
	latest := map[string]Review{}
	for _, review := range reviews {
		if review.State != "COMMENTED" && review.State != "PENDING" && review.Author != "" {
			latest[review.Author] = review
		}
	}
	for _, login := range slices.Sorted(maps.Keys(latest)) {

		switch review := latest[login]; {
		case review.State != "APPROVED":
		case strings.EqualFold(login, author):
			rejected = append(rejected, prose.Code(login)+" is the author.")
		case len(r.Approvers) > 0 && !r.listsApprover(login):
			rejected = append(rejected, prose.Code(login)+" is not among `approvers`.")
		case since.IsZero() || !review.SubmittedAt.After(since):
			rejected = append(rejected, "The approval of "+prose.Code(login)+" is older than these destroys.")
		default:
			logins = append(logins, login)
		}
	}
	return logins, rejected
}

// SecondPerson returns whose word counts as the approval of a plan that one person asks
// for and others support, or "". It takes two people, and one of them among the approvers.
// An app is neither, since it may act for the very person who supports the plan.
func (r Rules) SecondPerson(asker string, supporters []string) string {
	isApp := strings.HasSuffix(asker, "[bot]")
	if isApp && len(supporters) > 0 {
		asker = supporters[0]
	}
	others := slices.DeleteFunc(slices.Clone(supporters), func(login string) bool { return strings.EqualFold(login, asker) })
	if len(others) == 0 {
		return ""
	}
	if len(r.Approvers) == 0 {
		return others[0]
	}
	people := slices.Concat(others, []string{asker})
	if at := slices.IndexFunc(people, r.listsApprover); at >= 0 {
		return people[at]
	}
	return ""
}

func (r Rules) listsApprover(login string) bool {
	return slices.ContainsFunc(r.Approvers, func(approver string) bool {
		return strings.EqualFold(strings.TrimPrefix(approver, "@"), login)
	})
}
