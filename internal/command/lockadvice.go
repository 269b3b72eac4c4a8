package command

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/planner"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
	"github.com/tfwarden/tfwarden/internal/scope"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// explainLock adds to a root's failure what is known of its state's lock, and the inputs that release it.
func explainLock(s *setup, r *rootRun) {
	seen := r.dir.LockSighting()
	failure := r.draft.Failure
	if seen == nil || failure == nil {
		return
	}
	facts := lockFacts(*seen, r.dir.Tool(), s.host.Now())
	r.draft.Failure = result.Failf(failure.Reason, "%s %s", failure.Message, facts)
	if seen.State != terraform.LockHeld {
		return
	}
	listed, _ := scope.Known(newRepository(s), newRequest(s)) // choosing the root has done so already
	help := result.Help{
		Text:     unlockText(*seen, s.options),
		Language: "yaml",
		Items:    unlockInputs(r.root, listed, newRequest(s), seen.Holder.ID),
	}
	r.draft.Guard.Help = slices.Insert(r.draft.Guard.Help, 0, help)
}

// lockFacts says no more than the backend did.
func lockFacts(seen planner.LockSighting, tool terraform.Name, now time.Time) string {
	var sentences []string
	switch {
	case seen.State == terraform.LockFree:
		return "The state is not locked."
	case seen.State == terraform.LockUnknown && seen.AfterDeath:
		return "Its lock may still be held; the backend did not say. A run that meets it prints the inputs that release it."
	case seen.State == terraform.LockUnknown:
		return "The backend named no holder, so the job's credentials may not be allowed to lock. Those can plan with `lock: false`."
	case seen.AfterDeath:
		sentences = append(sentences, "The state lock is still held.")
	}
	if seen.Holder.ID != "" {
		sentences = append(sentences, report.LockHolder(seen.Holder, now))
	}
	switch seen.State {
	case terraform.LockHeldByProcess:
		sentences = append(sentences, "This backend's lock ends with the process that holds it, so wait for that process or stop it.")
	case terraform.LockHeldInService:
		sentences = append(sentences, "The workspace's page in HCP Terraform or Terraform Enterprise shows who holds the lock, and can release it.")
	case terraform.LockHeldNameless:
		sentences = append(sentences, "The backend gave no ID for the lock, so tfwarden cannot tell it from another. "+
			"If its run is dead, release it by hand with "+prose.Code(string(tool)+" force-unlock")+".")
	}
	return strings.Join(sentences, " ")
}

// unlockText introduces the inputs. It names those that may hold secrets, and so are not repeated.
func unlockText(seen planner.LockSighting, o Options) string {
	text := "If the run that holds the lock is still going, wait for it or raise `lock-timeout`. If it is dead, release the lock"
	if seen.AfterDeath {
		text = "If that lock is the dead tool's, as its time shows, release it"
	}
	text += " from a trusted branch with these inputs"
	if len(o.BackendConfig) > 0 {
		text += " and this step's `backend-config`"
	}
	return text + ":"
}

// unlockInputs choose the root alone, with the input that the step has if that will do.
func unlockInputs(root roots.Root, listed []roots.Root, step scope.Request, id string) []string {
	lines := []string{"command: unlock"}
	name := nameToChoose(root, listed, step)
	if name == "" {
		lines = append(lines, "working-directory: "+strconv.Quote(root.Path))
	} else {
		lines = append(lines, "roots: "+strconv.Quote(name)+" # in place of any working-directory")
	}
	return slices.Concat(lines, environmentInputs(step.Settings), []string{"lock-id: " + strconv.Quote(id)})
}

// nameToChoose is the root's name before the step's inputs changed it, or "" if its directory chooses it.
func nameToChoose(root roots.Root, listed []roots.Root, step scope.Request) string {
	i := slices.IndexFunc(listed, func(entry roots.Root) bool { return entry.With(step.Settings).SameEnvironment(root) })
	usesNames := len(step.Roots) > 0
	switch {
	case i >= 0 && (usesNames || listed[i].Shared):
		return listed[i].Name
	case usesNames:
		return root.Path // it was discovered
	}
	return ""
}

func environmentInputs(settings config.Root) []string {
	var lines []string
	if settings.Workspace != "" {
		lines = append(lines, "workspace: "+strconv.Quote(settings.Workspace))
	}
	if len(settings.VarFiles) > 0 {
		lines = append(lines, "var-file: |\n  "+strings.Join(settings.VarFiles, "\n  "))
	}
	return lines
}
