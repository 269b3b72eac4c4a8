package histories

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
)

type pull struct {
	number int
	head   *commit
	target string
	check  *job    // the one of its head, or nil after a conflict
	merge  *commit // nil while it is open

	plans     []shownPlan
	approvals []*approval
	outlived  []change // the destroys that were applied after its merge
}

type mergeStyle int

const (
	mergeCommit mergeStyle = iota
	squash
	mergeQueue
)

func (s mergeStyle) String() string { return []string{"merge", "squash", "queue"}[s] }

func (p *pull) isOpen() bool { return p.merge == nil }

func (p *pull) isGreen() bool { return p.check != nil && p.check.green }

func (w *world) open(c code, what, target string) *pull {
	p := &pull{head: w.commit(c, w.tip()), target: target}
	p.number = w.github.AddPullRequest(fakegithub.PullRequest{HeadSHA: p.head.sha, BaseRef: target})
	w.pulls = append(w.pulls, p)
	w.tell("open", "#%d, into %s, %s", p.number, target, what)
	w.setHead(p, p.head)
	return p
}

func (w *world) openWith(edits []edit, target string) *pull {
	c, what := w.edited(w.tip().code, edits)
	return w.open(c, what, target)
}

// openRevert returns nil if main has since changed the same things.
func (w *world) openRevert(merged *pull) *pull {
	reverted, clean := mergeCode(merged.merge.code, w.tip().code, merged.merge.parents[0].code)
	if !clean {
		return nil
	}
	w.tally["revert"]++
	return w.open(reverted, fmt.Sprintf("reverts #%d", merged.number), mainBranch)
}

// setHead queues the check of a new head. Like GitHub, it starts none for a pull request that has conflicts.
func (w *world) setHead(p *pull, head *commit) {
	p.head = head
	p.check = nil
	w.setBranch(fmt.Sprintf("change-%d", p.number), head)
	w.github.SetHead(p.number, head.sha)
	base := w.graph.branches[p.target]
	merged, clean := mergeCommits(base, head)
	if clean {
		p.check = w.enqueue(&job{event: pullEvent, commit: w.commit(merged, base, head), base: base, pull: p, head: head, target: p.target})
	}
}

func mergeCommits(ours, theirs *commit) (code, bool) {
	return mergeCode(mergeBase(ours, theirs).code, ours.code, theirs.code)
}

// paste pushes the consent that the pull request's check printed, if any. With tidy it replaces the merged entries.
func (w *world) paste(p *pull, tidy bool) bool {
	printed := w.printedConsents(p.check, p.number)
	if len(printed) == 0 {
		return false
	}
	c := p.head.code.clone()
	where := "to"
	if tidy {
		maps.DeleteFunc(c.consents, func(entry consent, _ bool) bool { return entry.owner != p.number })
		where = "in place of older entries, to"
	}
	maps.Copy(c.consents, printed)
	w.tell("paste", "the printed consent is pushed %s #%d", where, p.number)
	w.setHead(p, w.commit(c, p.head))
	return true
}

// printedConsents returns the entries of allow that a job's last attempt told its reader to add.
func (w *world) printedConsents(j *job, owner int) map[consent]bool {
	printed := map[consent]bool{}
	if j == nil || j.report == nil {
		return printed
	}
	for _, root := range j.report.Roots {
		for _, help := range root.Guard.Help {
			if !strings.HasSuffix(help.Head, "allow:") {
				continue
			}
			for _, item := range help.Items {
				for _, entry := range w.readConsent(help.File.Name, item, owner) {
					printed[entry] = true
				}
			}
		}
	}
	return printed
}

// readConsent returns one consent for each address of an entry.
func (w *world) readConsent(file, text string, owner int) []consent {
	var entries []struct {
		Root, Address string
		Addresses     []string
		Removed       bool
	}
	must(w.t, yaml.Unmarshal([]byte(text), &entries))
	addresses := entries[0].Addresses
	if entries[0].Removed || entries[0].Address != "" {
		addresses = []string{entries[0].Address}
	}
	if len(entries) != 1 || len(addresses) == 0 {
		w.t.Fatalf("teach readConsent this form of entry:\n%s", text)
	}
	var consents []consent
	for _, address := range addresses {
		consents = append(consents, consent{file: file, text: text, root: entries[0].Root, address: address, owner: owner})
	}
	return consents
}

// followAdvice runs the check, and does what each denial asks until it asks for nothing more.
func (w *world) followAdvice(p *pull, tidy bool) {
	w.runIfWaiting(p.check)
	// A root that is denied as a whole may show its destroys only once that has its consent.
	for range 2 {
		if !p.isGreen() && w.paste(p, tidy) {
			w.runIfWaiting(p.check)
		}
	}
	if !p.isGreen() && asksForApproval(p.check) {
		w.approve(p, reviewer)
		w.run(p.check, noMishap)
	}
}

func asksForApproval(j *job) bool { return advises(j, "must approve") }

func advises(j *job, words string) bool {
	return j != nil && j.report != nil && helpSays(j.report.Roots, words)
}

func helpSays(roots []result.Root, words string) bool {
	var texts []string
	for _, root := range roots {
		for _, help := range root.Guard.Help {
			texts = append(texts, help.Text)
		}
	}
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, words) })
}

// merge returns the job of the push, or nil if there is a conflict or the merge queue's check is red.
func (w *world) merge(p *pull, style mergeStyle) *job {
	base := w.tip()
	merged, clean := mergeCommits(base, p.head)
	if !clean {
		return nil
	}
	parents := []*commit{base, p.head}
	if style == squash {
		parents = parents[:1]
	}
	made := w.commit(merged, parents...)
	if style == mergeQueue {
		group := w.enqueue(&job{event: groupEvent, commit: made, base: base, pull: p, head: p.head, target: mainBranch})
		w.run(group, noMishap)
		if !group.green {
			return nil
		}
	}
	p.merge = made
	w.github.Merge(p.number, made.sha)
	if p.isGreen() {
		w.tell(style.String(), "#%d is merged (%s): push %d", p.number, style, len(w.tips))
	} else {
		w.tell("merge by an admin", "an admin merges #%d (%s) without a green check: push %d", p.number, style, len(w.tips))
	}
	return w.advanceMain(made)
}
