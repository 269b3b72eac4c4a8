package gate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfwarden/tfwarden/internal/guard"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
)

// Recovery is a plan that a person may read and then apply by hand.
type Recovery struct {
	Root      string // its name, if the run may have others
	Directory string // in its place, where that says enough or the config does not list the root
	WasSealed bool   // the run had a plan-file
	IsLocal   bool   // it was started from a shell, not by a workflow
	// OnDefaultBranch says that the recovery workflow can apply it. It cannot for a pull request's own environment.
	OnDefaultBranch bool
	Flags           review.Flags
	Fingerprint     string
	Changes         []result.Change
	Differences     Differences

	PullRequest int // where the plan is posted and its approvals are read, or 0
	// HasNoPullRequest says that GitHub knows of none.
	HasNoPullRequest bool
	Offer            *result.Offer // nil if the plan is not posted
	IsDenied         bool          // by a policy or a scanner, which no input gets past
	NeedsSecond      bool
	WasProtected     bool // it does only by rules that the checkout no longer has
	Approvers        []string
}

// Offers reports whether a fingerprint can get the plan applied.
func (r Recovery) Offers() bool {
	return !r.IsDenied && !r.Differences.Fleets() && !r.needsPullRequest()
}

func (r Recovery) needsPullRequest() bool { return r.NeedsSecond && r.HasNoPullRequest }

// Help gives the ways to apply the plan that can work. lead is the start of their sentence.
func (r Recovery) Help(lead string) []result.Help {
	var help []result.Help
	if r.WasProtected {
		help = append(help, result.Help{Text: "The config no longer asks for an approval of this, but it did at the workflow's last successful run or since. " +
			"That holds until a run on this branch has succeeded."})
	}
	switch {
	case r.IsDenied, r.Differences.Fleets():
	case r.needsPullRequest() && r.WasProtected:
		help = append(help, result.Help{Text: lead + " open a new pull request that touches the root. It shows this plan, and takes " +
			"the consent. Its check will not ask for the approval, so have a second person approve that plan before you merge."})
	case r.needsPullRequest():
		help = append(help, result.Help{Text: lead + " open a new pull request that touches the root. It shows this plan, " +
			"takes the consent and the approval that it needs, and applies it on merge."})
	case r.Offer != nil && r.Offer.ByComment:
		help = append(help, r.line(lead), r.Inputs("Or start your recovery workflow by hand on this branch, with these inputs."+r.approvalForInputs()))
	case r.IsLocal:
		help = append(help, r.Inputs(lead+" run the same command again, and add these inputs as flags, such as `--expect-fingerprint`."))
	case r.OnDefaultBranch:
		help = append(help, r.Inputs(lead+" start your recovery workflow by hand on this branch, with these inputs."+r.approvalForInputs()))
	default:
		help = append(help, r.Inputs(lead+" apply it on this branch with these inputs."+r.approvalForInputs()))
	}
	return append(help, r.Differences.volatileHelp()...)
}

func (r Recovery) line(lead string) result.Help {
	place := "this issue"
	if r.PullRequest != 0 {
		place = "pull request " + strconv.Itoa(r.PullRequest)
	}
	return LineHelp(lead+" post this line on "+place+".", r.Offer, r.Changes, r.Approvers)
}

// maxDestroysNamed is how many stand beside the line that consents to them.
const maxDestroysNamed = 10

// LineHelp gives the comment that asks for an offer, and says after the text what posting it means.
func LineHelp(text string, offer *result.Offer, changes []result.Change, approvers []string) result.Help {
	if destroyed := destroyedAddresses(changes); len(destroyed) > 0 {
		text += " That consents to destroying " + prose.Codes(destroyed, maxDestroysNamed) + "."
	}
	if offer.NeedsSecond {
		text += " " + secondPersonRule(approvers)
	}
	return result.Help{Text: text, Language: "text", Items: []string{review.LineFor(offer)}}
}

func secondPersonRule(approvers []string) string {
	if len(approvers) == 0 {
		return "Two people with write access must each post it."
	}
	return "Two people with write access must each post it, and one of them must be among " + prose.Codes(approvers, maxNamed) + "."
}

func (r Recovery) approvalForInputs() string {
	if !r.NeedsSecond || r.Offer == nil || r.PullRequest == 0 {
		return ""
	}
	who := "a second person"
	if len(r.Approvers) > 0 {
		who = "one of " + prose.Codes(r.Approvers, maxNamed)
	}
	how := " must approve pull request " + strconv.Itoa(r.PullRequest) + " now"
	if r.Offer.ByComment {
		how += ", or post the `/tfwarden apply` line"
	}
	return " Unless this was approved before the merge, " + who + how + "."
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
	var lines []string
	addresses := destroyedAddresses(r.Changes)
	if r.PullRequest != 0 && (len(addresses) > 0 || r.NeedsSecond) {
		lines = append(lines, "pr-number: "+strconv.Itoa(r.PullRequest))
	}
	if len(addresses) > 0 {
		lines = append(lines, "allow-destroy: |")
	}
	for _, address := range addresses {
		lines = append(lines, "  "+address)
	}
	return lines
}

func destroyedAddresses(changes []result.Change) []string {
	var addresses []string
	for i := range changes {
		if changes[i].Action.Destroys() {
			addresses = append(addresses, changes[i].Address)
		}
	}
	return slices.Compact(addresses) // a deposed object shares its address with the current one
}

// RefusalHelp is the help for an apply that is refused. Of the guard's it drops the lines to paste, since consent
// cannot be added to a change that is merged, and the request for an approval where the recovery has its own.
func RefusalHelp(fromGuard []result.Help, proof Proof, recovery Recovery) []result.Help {
	hasOwnApproval := recovery.Offer != nil && recovery.Offers() || recovery.needsPullRequest()
	help := slices.DeleteFunc(slices.Clone(fromGuard), func(h result.Help) bool {
		return len(h.Items) > 0 || hasOwnApproval && guard.IsApprovalHelp(h)
	})
	if len(proof.Unreviewed) > 0 {
		help = append(help, recovery.Differences.unreviewedHelp(proof.Unreviewed)...)
	}
	help = append(help, recovery.Help("If this plan is right,")...)
	missesFingerprint := proof.Reason == result.ReasonPlanChanged && len(proof.Unreviewed) == 0
	if missesFingerprint && len(recovery.Differences.suspects()) == 0 {
		help = append(help, recovery.Differences.unrecognisedHelp())
	}
	return help
}
