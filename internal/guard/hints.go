package guard

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfwarden/tfwarden/internal/address"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/suggest"
)

// explainEntries says which entries almost match, are spent, or match nothing.
func (c Case) explainEntries(root *result.Root, lacking []*result.Change) {
	unconsented := map[string]bool{}
	for _, change := range lacking {
		unconsented[change.Address] = true
	}
	given := slices.Clone(c.Standing)
	for _, entry := range c.Fresh {
		switch {
		case entry.Removed:
		case isForRoot(entry, root):
			given = append(given, entry.Address)
		case !unconsented[entry.Address]:
		case entry.Root == config.RootName(root.Name):
			addHint(root, "The entry for "+prose.Code(entry.Address)+" is for the state "+prose.Code(entry.State)+
				", which is another environment's. Keep it, and add one for this state.")
		default:
			addHint(root, "Near miss: the entry for "+prose.Code(entry.Address)+" is for the root "+prose.Code(entry.Root)+
				", and this one is "+prose.Code(root.Name)+".")
		}
	}
	explainUnused(root, given, lacking)
	explainSpent(root, entriesOf(c.Spent, root), unconsented)
}

// explainUnused is about the given addresses that name no destroy.
func explainUnused(root *result.Root, given []string, lacking []*result.Change) {
	destroyed := map[string]bool{}
	for i := range root.Changes {
		if change := &root.Changes[i]; change.Action.Destroys() {
			destroyed[change.Address] = true
		}
	}
	unmatched := slices.DeleteFunc(given, func(text string) bool { return destroyed[text] })
	var unused []string
	for i, text := range unmatched {
		meant := ""
		if i < maxListed {
			meant = nearMiss(text, lacking)
		}
		if meant == "" {
			unused = append(unused, text)
		} else {
			addHint(root, "Near miss: consent names "+prose.Code(text)+", but it must be exactly "+prose.Code(meant)+".")
		}
	}
	if len(unused) > 0 {
		root.Notes = append(root.Notes, "Unused consent, which matches no destroy: "+prose.Codes(unused, maxListed)+".")
	}
}

func explainSpent(root *result.Root, spent []config.Allow, unconsented map[string]bool) {
	var removable []string
	for _, entry := range spent {
		if unconsented[entry.Address] {
			addHint(root, "The entry for "+prose.Code(entry.Address)+" is spent: consent counts only in "+originOf(entry)+".")
		} else {
			removable = append(removable, entry.Address)
		}
	}
	if len(removable) > 0 {
		root.Notes = append(root.Notes, "Spent `allow` entries, which can be removed: "+prose.Codes(removable, maxListed)+".")
	}
}

func originOf(entry config.Allow) string {
	if number := PullRequestOf(entry); number != 0 {
		return "pull request " + strconv.Itoa(number) + ", and only until that is applied"
	}
	return "the change that adds it"
}

func addHint(root *result.Root, text string) {
	if len(root.Guard.Help) < maxListed {
		root.Guard.Help = append(root.Guard.Help, result.Help{Text: text})
	}
}

// nearMiss returns the blocked address that text was probably meant to be.
func nearMiss(text string, lacking []*result.Change) string {
	loose := loosen(text)
	patterns := []string{loose, loose + ".*", "*." + loose}
	group := cmp.Or(address.Group(text), text)
	for _, c := range lacking {
		switch {
		case text == c.MovedFrom,
			address.Match(patterns, loosen(c.Address)),
			group == c.Group,
			address.Match([]string{c.Address}, text):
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

var punctuation = strings.NewReplacer(`"`, "", "'", "", `\`, "", " ", "")

// loosen drops what is easily mistyped in an address: case, quotes and spaces.
func loosen(text string) string { return strings.ToLower(punctuation.Replace(text)) }
