package gate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
)

// Recovery is a plan that a person may read and then apply by hand.
type Recovery struct {
	Root        string // its name, if the run may have others
	Directory   string // in its place, for a root that the config does not list
	WasSealed   bool   // the run had a plan-file
	Flags       review.Flags
	Fingerprint string
	Changes     []result.Change
	PullRequest int // where the approvals of its destroys are read, or 0
	Differences Differences
}

// Help gives the ways to apply the plan. text introduces its inputs, which are left out if they could never match.
func (r Recovery) Help(text string) []result.Help {
	help := r.Differences.volatileHelp()
	if r.Differences.Fleets() {
		return help
	}
	return append([]result.Help{r.Inputs(text)}, help...)
}

// Inputs gives the inputs that apply that very plan, under a line of text.
func (r Recovery) Inputs(text string) result.Help {
	lines := []string{"command: apply"}
	if r.Root != "" {
		lines = append(lines, "roots: "+strconv.Quote(r.Root)+" # in place of any working-directory")
	}
	if r.Directory != "" {
		lines = append(lines, "working-directory: "+strconv.Quote(r.Directory))
	}
	if r.WasSealed {
		lines = append(lines, `plan-file: ""`)
	}
	if r.Flags.Destroy {
		lines = append(lines, "destroy: true")
	}
	lines = appendList(lines, "target", r.Flags.Targets)
	lines = appendList(lines, "replace", r.Flags.Replace)
	lines = append(lines, "expect-fingerprint: "+strconv.Quote(r.Fingerprint[:review.MinFingerprint]))
	return result.Help{Text: text, Language: "yaml", Items: append(lines, r.consent()...)}
}

func appendList(lines []string, input string, addresses []string) []string {
	if len(addresses) == 0 {
		return lines
	}
	return append(lines, input+": |\n  "+strings.Join(addresses, "\n  "))
}

// consent has an item for each address, so that a report can cut a long list.
func (r Recovery) consent() []string {
	var addresses []string
	for i := range r.Changes {
		if r.Changes[i].Action.Destroys() {
			addresses = append(addresses, "  "+r.Changes[i].Address)
		}
	}
	var lines []string
	if r.PullRequest != 0 {
		lines = append(lines, "pr-number: "+strconv.Itoa(r.PullRequest))
	}
	if len(addresses) == 0 {
		return lines
	}
	// A deposed object shares its address with the current one.
	return slices.Concat(lines, []string{"allow-destroy: |"}, slices.Compact(addresses))
}

// RefusalHelp is the help for an apply that is refused: the guard's, less the
// lines to paste, since consent cannot be added to a change that is merged.
func RefusalHelp(fromGuard []result.Help, proof Proof, recovery Recovery) []result.Help {
	help := slices.DeleteFunc(slices.Clone(fromGuard), func(h result.Help) bool { return len(h.Items) > 0 })
	if len(proof.Unreviewed) > 0 {
		help = append(help, recovery.Differences.unreviewedHelp(proof.Unreviewed)...)
	}
	return append(help, recovery.Help("If this plan is right, apply it on this branch with these inputs:")...)
}
