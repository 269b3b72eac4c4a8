package guard

import (
	"maps"
	"slices"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// MarkAccess flags the changes whose access needs an approval.
func (r Rules) MarkAccess(root *result.Root) {
	for i := range root.Changes {
		change := &root.Changes[i]
		change.GuardsAccess = r.ProtectAccess && change.HasBroadAccess() && change.WaitsIn == 0
	}
}

// judgeAccess rules on the changes that MarkAccess has flagged.
func (c Case) judgeAccess(root *result.Root) (needsApproval bool) {
	var lacking []string
	approvers := map[string]bool{}
	for i := range root.Changes {
		change := &root.Changes[i]
		switch approver := c.Approved[change.AccessKey()]; {
		case !change.GuardsAccess:
		case approver == "":
			lacking = append(lacking, change.Address)
		default:
			approvers[approver] = true
		}
	}
	if len(lacking) > 0 {
		root.Guard.Denials = append(root.Guard.Denials, "The public or administrator access of "+prose.Codes(lacking, maxListed)+
			" needs an approver, because of `protect-access`.")
		root.Guard.BlocksAccess = true
	} else if len(approvers) > 0 {
		root.Guard.UsesApproval = true
		root.Notes = append(root.Notes, "The public or administrator access is approved by "+prose.Codes(slices.Sorted(maps.Keys(approvers)), maxListed)+".")
	}
	return len(lacking) > 0
}
