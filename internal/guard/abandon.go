package guard

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/result"
)

// JudgeRemoval rules on a root that the change deletes.
func JudgeRemoval(root *result.Root, c Case) {
	const what = "Deleting a root destroys nothing: whatever its state still holds lives on, unmanaged and unseen."
	c.judgeAbandonment(root, what, "Destroy or move its resources in an earlier change. "+
		"Check with `state list` that the state is empty.")
}

// JudgeMove rules on a root that the change points at another state. what says
// how it moved, and what is known of the two states.
func JudgeMove(root *result.Root, c Case, what, remedy string) {
	root.LeavesState = true
	what += " Whatever only the old state holds lives on, unmanaged and unseen."
	c.judgeAbandonment(root, what, remedy)
}

// OfferAbandonment returns the entry that gives up the root's earlier state, unless the rules have it.
func OfferAbandonment(root *result.Root, c Case, condition string) []result.Help {
	if c.allowsAbandonment(root) {
		return nil
	}
	return []result.Help{c.abandonmentHelp(root, condition)}
}

func (c Case) allowsAbandonment(root *result.Root) bool {
	return slices.ContainsFunc(c.Fresh, func(e config.Consent) bool { return e.Removed && isForRoot(e, root) })
}

func (c Case) abandonmentHelp(root *result.Root, condition string) result.Help {
	help := c.allowListHelp(condition)
	help.Items = []string{c.allowEntry(root, "removed: true")}
	return help
}

func (c Case) judgeAbandonment(root *result.Root, what, remedy string) {
	if c.allowsAbandonment(root) {
		root.Notes = append(root.Notes, what+" It has consent.")
		return
	}
	root.Guard.Denials = append(root.Guard.Denials, what+" "+remedy)
	help := c.abandonmentHelp(root, "To give up that state for good")
	isPrinted := func(earlier result.Help) bool { return slices.Equal(earlier.Items, help.Items) }
	if !slices.ContainsFunc(root.Guard.Help, isPrinted) { // a root can leave several states
		root.Guard.Help = append(root.Guard.Help, help)
	}
}
