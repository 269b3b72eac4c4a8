package guard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/address"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/suggest"
)

// maxListed is how many entries a note names, and how many are searched for near misses.
const maxListed = 20

func (c Case) advise(root *result.Root, lacking []*result.Change, needsApproval bool) {
	help := &root.Guard.Help
	if len(lacking) > 0 {
		*help = append(*help, c.paste(root.Name, lacking))
	}
	if needsApproval {
		*help = append(*help, result.Help{Text: c.approvalHelp()})
	}
	c.explainEntries(root, lacking)
	switch {
	case root.Destroys() == 0:
	case c.Basis == OwnConfig && (len(c.Fresh) > 0 || len(c.Disposable) > 0):
		root.Notes = append(root.Notes, "There is no base to compare with, so the checkout's own "+prose.Code(c.ConfigName)+
			" counts whole, merged entries too. Give `base` to judge as a pull request would be.")
	case c.Basis == BrokenBase:
		root.Warnings = append(root.Warnings, "The base's "+prose.Code(c.ConfigName)+" does not parse, so every destroy needs an approver.")
	}
}

func (c Case) approvalHelp() string {
	who := "someone with write access"
	if len(c.Approvers) > 0 {
		who = "one of " + prose.Codes(c.Approvers, maxListed)
	}
	return strings.TrimSpace("To go on, " + who + " other than the author must approve the pull request after these destroys were posted. " +
		"Then re-run this job. " + c.Why)
}

// paste gives the exact lines that consent to the changes.
func (c Case) paste(root string, lacking []*result.Change) result.Help {
	var addresses []string
	seen := map[string]bool{}
	for _, change := range lacking {
		if !seen[change.Address] {
			addresses, seen[change.Address] = append(addresses, change.Address), true
		}
	}
	if c.Basis == NoBase {
		return result.Help{Text: "If this is intended, run again with these lines in `allow-destroy`:", Items: addresses}
	}
	help := c.pasteHead()
	for _, address := range addresses {
		help.Items = append(help.Items, c.entry(root, "address: "+config.Scalar(address)))
	}
	return help
}

func (c Case) pasteHead() result.Help {
	return result.Help{Text: "If this is intended, add to " + prose.Code(c.ConfigName) + " in this same change:", Language: "yaml", Head: "allow:"}
}

func (c Case) entry(root, what string) string {
	reason := c.DefaultReason
	for slices.ContainsFunc(c.Spent, func(e config.Allow) bool { return e.Reason == reason }) {
		reason += ", again"
	}
	if root != "." {
		what = "root: " + config.Scalar(root) + "\n    " + what
	}
	return "  - " + what + "\n    reason: " + reason
}

// explainEntries says which entries almost match, are spent, or match nothing.
func (c Case) explainEntries(root *result.Root, lacking []*result.Change) {
	destroyed, unconsented := map[string]bool{}, map[string]bool{}
	for i := range root.Changes {
		destroyed[root.Changes[i].Address] = destroyed[root.Changes[i].Address] || root.Changes[i].Action.Destroys()
	}
	for _, change := range lacking {
		unconsented[change.Address] = true
	}
	hint := func(text string) {
		if len(root.Guard.Help) < maxListed {
			root.Guard.Help = append(root.Guard.Help, result.Help{Text: text})
		}
	}

	given, idle := slices.Clone(c.Standing), []string(nil)
	for _, entry := range c.Fresh {
		if entry.Root == config.RootName(root.Name) && !entry.Removed {
			given = append(given, entry.Address)
		} else if unconsented[entry.Address] {
			hint("Near miss: the entry for " + prose.Code(entry.Address) + " is for the root " + prose.Code(entry.Root) +
				", and this one is " + prose.Code(root.Name) + ".")
		}
	}
	for i, text := range slices.DeleteFunc(given, func(text string) bool { return destroyed[text] }) {
		if meant := nearMiss(text, lacking, i < maxListed); meant != "" {
			hint("Near miss: consent names " + prose.Code(text) + ", but it must be exactly " + prose.Code(meant) + ".")
		} else {
			idle = append(idle, text)
		}
	}
	var spent []string
	for _, entry := range entriesOf(c.Spent, root.Name) {
		if !unconsented[entry.Address] {
			spent = append(spent, entry.Address)
		} else {
			hint("The entry for " + prose.Code(entry.Address) + " is spent: consent counts only in the change that adds it.")
		}
	}
	if len(idle) > 0 {
		root.Notes = append(root.Notes, "Unused consent, which matches no destroy: "+prose.Codes(idle, maxListed)+".")
	}
	if len(spent) > 0 {
		root.Notes = append(root.Notes, "Spent `allow` entries, which can be removed: "+prose.Codes(spent, maxListed)+".")
	}
}

var punctuation = strings.NewReplacer(`"`, "", "'", "", `\`, "", " ", "")

// nearMiss returns the blocked address that text was probably meant to be.
func nearMiss(text string, lacking []*result.Change, search bool) string {
	if !search {
		return ""
	}
	loose := func(s string) string { return strings.ToLower(punctuation.Replace(s)) }
	patterns, group := []string{loose(text), loose(text) + ".*", "*." + loose(text)}, cmp.Or(address.Group(text), text)
	for _, c := range lacking {
		if text == c.MovedFrom || address.Match(patterns, loose(c.Address)) || group == c.Group || address.Match([]string{c.Address}, text) {
			return c.Address
		}
	}
	for _, c := range lacking {
		if suggest.IsTypo(text, c.Address) {
			return c.Address
		}
	}
	return ""
}
