package guard

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// maxListed is how many entries a note names, and how many are searched for near misses.
const maxListed = 20

func (c Case) advise(root *result.Root, lacking []*result.Change, needsApproval bool) {
	help := &root.Guard.Help
	if len(lacking) > 0 {
		*help = append(*help, c.consentHelp(root, lacking))
	}
	if needsApproval {
		*help = append(*help, result.Help{Text: c.approvalHelp(root)})
	}
	c.explainEntries(root, lacking)
	switch {
	case root.Destroys() == 0 && !needsApproval:
	case c.Basis == OwnConfig && root.Destroys() > 0 && (len(c.Fresh) > 0 || len(c.Disposable) > 0):
		root.Notes = append(root.Notes, "There is no base to compare with, so the checkout's own "+prose.Code(c.ConfigName)+
			" counts whole, merged entries too. Give `base` to judge as a pull request would be.")
	case c.Basis == BrokenBase:
		root.Warnings = append(root.Warnings,
			"The base's "+prose.Code(c.ConfigName)+" does not parse, so every destroy, and all public or administrator access, needs an approver.")
	}
}

func (c Case) approvalHelp(root *result.Root) string {
	what := "these destroys were"
	if root.Guard.BlocksAccess {
		what = "these changes were"
	}
	who := "someone with write access"
	if len(c.Approvers) > 0 {
		who = "one of " + prose.Codes(c.Approvers, maxListed)
	}
	return strings.TrimSpace("To go on, " + who + " other than the author must approve the pull request " +
		"after " + what + " posted. Then re-run this job. " + c.Why)
}

// consentHelp gives the exact lines that consent to the changes.
func (c Case) consentHelp(root *result.Root, lacking []*result.Change) result.Help {
	var addresses []string
	seen := map[string]bool{}
	for _, change := range lacking {
		if !seen[change.Address] {
			addresses = append(addresses, change.Address)
			seen[change.Address] = true
		}
	}
	if c.Basis == NoBase {
		return result.Help{Text: "If this is intended, run again with these lines in `allow-destroy`:", Items: addresses}
	}
	help := c.allowListHelp()
	for _, address := range addresses {
		help.Items = append(help.Items, c.allowEntry(root, "address: "+config.Scalar(address)))
	}
	return help
}

// allowListHelp is the help that allow entries go into as its items.
func (c Case) allowListHelp() result.Help {
	where := "in this same change"
	if c.Merged {
		where = "in a new pull request"
	}
	return result.Help{
		Text:     "If this is intended, add to " + prose.Code(c.ConfigName) + " " + where + ":",
		Language: "yaml",
		Head:     "allow:",
	}
}

// allowEntry spells an entry, with a reason that no spent entry has.
func (c Case) allowEntry(root *result.Root, what string) string {
	var keys []string
	if root.Name != "." {
		keys = append(keys, "root: "+config.Scalar(root.Name))
	}
	if c.NamesState && len(root.Location) >= stateDigits {
		keys = append(keys, "state: "+config.Scalar(root.Location[:stateDigits]))
	}
	if c.PullRequest != 0 {
		keys = append(keys, "pull-request: "+strconv.Itoa(c.PullRequest))
	}
	reason := c.DefaultReason
	for slices.ContainsFunc(c.Spent, func(e config.Allow) bool { return e.Reason == reason }) {
		reason += ", again"
	}
	return "  - " + strings.Join(append(keys, what, "reason: "+reason), "\n    ")
}
