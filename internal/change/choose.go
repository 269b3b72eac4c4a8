package change

import "github.com/tfwarden/tfwarden/internal/actions"

// Facts are all that the choice of the base depends on.
type Facts struct {
	Given    string // the base input
	Workflow *actions.Workflow
	HasToken bool

	// For a push.
	Untrusted bool   // its branch is known not to be trusted
	LastGreen string // the commit of the workflow's last run on the branch that succeeded

	// For an event that names no target: the branch that the run's pull request is open against.
	OpenTarget string
}

// Kind says how to read a Choice's Ref.
type Kind int

// The kinds of base.
const (
	None     Kind = iota // the run has none, as a scheduled or manual one
	Unknown              // it has one, and there is no way to know it
	Revision             // whatever a person named
	Commit               // a commit id
	Tip                  // a branch, as it is now
)

// Choice is the base, before it is looked up.
type Choice struct {
	Kind Kind
	Ref  string
	Why  string
}

// ChooseBase decides what a change is compared with, and so whose rules judge it.
func ChooseBase(f Facts) Choice {
	w := f.Workflow
	switch {
	case f.Given != "":
		return Choice{Revision, f.Given, "`base` names it"}
	case w.Event == "merge_group":
		return Choice{Commit, w.BaseSHA, "it is the merge group's base"}
	case w.Event == "push":
		return choosePushBase(f)
	case w.Merged:
		return Choice{Commit, w.BaseSHA, "the pull request is merged, so its target's tip has the change in it"}
	case w.BaseRef != "":
		return Choice{Tip, w.BaseRef, "it is the pull request's target"}
	case f.OpenTarget != "":
		return Choice{Tip, f.OpenTarget, "it is the pull request's target"}
	case w.Active:
		return Choice{None, "", "the event has no base"}
	}
	return Choice{Unknown, "", "outside a workflow only `base` can name one"}
}

// choosePushBase goes back to the last run that succeeded, since GitHub drops
// queued runs and a failed one leaves its work undone.
func choosePushBase(f Facts) Choice {
	w := f.Workflow
	switch {
	case f.pushesToUntrustedBranch():
		return Choice{Tip, w.DefaultBranch, "the branch is not trusted, and could loosen its own guard by pushing twice"}
	case f.LastGreen != "" && f.LastGreen != w.SHA:
		return Choice{Commit, f.LastGreen, "its run was the last that succeeded"}
	case w.BaseSHA != "":
		return Choice{Commit, w.BaseSHA, "it is the commit before the push"}
	case f.offDefaultBranch():
		return Choice{Tip, w.DefaultBranch, "the branch is new"}
	case f.HasToken:
		return Choice{None, "", "it is the first push"}
	}
	return Choice{Unknown, "", "the push names no commit before it, and there is no token to ask GitHub"}
}

func (f Facts) offDefaultBranch() bool {
	return f.Workflow.DefaultBranch != "" && f.Workflow.DefaultBranch != f.Workflow.Branch()
}

func (f Facts) pushesToUntrustedBranch() bool { return f.Untrusted && f.offDefaultBranch() }

// isPush reports whether the choice needs the facts of a push.
func (f Facts) isPush() bool { return f.Given == "" && f.Workflow.Event == "push" }

// lacksTarget reports whether the choice needs OpenTarget.
func (f Facts) lacksTarget() bool {
	w := f.Workflow
	return f.Given == "" && w.Event != "push" && w.Event != "merge_group" && !w.Merged && w.BaseRef == ""
}

// tipCandidates are what git may know of a branch's tip when GitHub cannot say,
// the most recent first. mergedOnto is the first parent of a test merge, or "".
func tipCandidates(w *actions.Workflow, branch, mergedOnto string) []string {
	names := []string{mergedOnto, "refs/remotes/origin/" + branch}
	if branch == w.BaseRef {
		names = append(names, w.BaseSHA)
	}
	return append(names, "refs/heads/"+branch)
}
