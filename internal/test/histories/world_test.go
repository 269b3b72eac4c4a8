package histories

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
)

const (
	mainBranch = "main"
	// looseBranch has no protected resource, and every one is disposable. Nothing is merged into it.
	looseBranch = "develop"

	reviewer = "reviewer" // has write access
	operator = "operator" // has too
	stranger = "stranger"
)

// world is one history as it is played.
type world struct {
	t       testing.TB
	setting setting
	machine machine
	temp    string // for the runner's files
	github  *fakegithub.Server
	graph   *graph
	clone   *clone // the last job's

	tips    []*commit // each commit that main has pointed at, in turn
	tipRun  *job      // of the last push, or nil before the first
	pulls   []*pull
	remarks []*remark
	lines   []string // each that a job has printed
	unlocks []order  // likewise
	waiting []*job
	going   []*job // their step is over, and their run is not
	ended   []*job // those that have left the queue

	books  books
	story  []string
	tally  map[string]int
	broken *violation // the first, which ends the history
}

// violation is a broken promise.
type violation struct{ promise, detail string }

// play returns the world at the end of the script, or at its first violation.
func play(t testing.TB, s script, m machine, temp string) *world {
	w := &world{t: t, setting: s.setting, machine: m, temp: temp, graph: newGraph(), books: newBooks(), tally: map[string]int{}}
	w.github = fakegithub.NewInProcess(t, m.origin(w.graph))
	w.github.SetPermission(reviewer, "write")
	w.github.SetPermission(operator, "write")
	w.deploy()
	for _, next := range s.moves {
		if w.broken == nil {
			next.kind.play(w, next)
		}
	}
	w.settle(move{})
	return w
}

// deploy starts main with a commit that is applied, and whose run was green.
func (w *world) deploy() {
	first := newCode()
	for _, root := range rootIDs[:w.setting.roots] {
		first.dirs[root] = "envs/" + root + "1"
		first.states[root] = root + "1"
		var deployed state
		for _, name := range resourceNames[:2] {
			first.resources[resourceID{root: root, name: name}] = firstSpec(name)
			deployed = deployed.with(name, w.firstObject(root, name))
		}
		w.machine.setState(first.states[root], deployed)
		w.books.appliedFrom[first.states[root]] = deployed.specs()
	}
	loose := first.clone()
	for _, name := range resourceNames {
		loose.rules[rule{list: disposable, name: name}] = true
	}
	if w.setting.protectDB {
		first.rules[rule{list: protect, name: "db"}] = true
	}
	w.tips = []*commit{w.commit(first)}
	w.setBranch(mainBranch, w.tip())
	w.setBranch(looseBranch, w.commit(loose, w.tip()))
	w.github.AddRun(fakegithub.Run{HeadSHA: w.tip().sha, Conclusion: "success"})
}

func (w *world) firstObject(root, name string) object {
	first := object{birth: root + name + "00000000", spec: firstSpec(name)}
	return first.named(name, w.setting.idsRepeat)
}

func (w *world) tip() *commit { return w.tips[len(w.tips)-1] }

func (w *world) commit(c code, parents ...*commit) *commit {
	made := &commit{number: len(w.graph.commits), parents: parents, code: c, files: w.setting.layout.render(c, w.machine.address)}
	if w.setting.hasClock {
		made.files[".tfwarden.yml"] += volatileSection
	}
	made.sha = w.machine.store(made)
	w.graph.add(made)
	return made
}

func (w *world) setBranch(name string, tip *commit) {
	w.graph.branches[name] = tip
	w.machine.setBranch(name, tip)
}

// advanceMain moves main, and queues the job of that push.
func (w *world) advanceMain(to *commit) *job {
	j := &job{event: pushEvent, commit: to, base: w.tip(), push: len(w.tips)}
	w.tips = append(w.tips, to)
	w.tipRun = j
	w.setBranch(mainBranch, to)
	w.noteConsentedDepartures(j)
	return w.enqueue(j)
}

// states returns the backend as it is now.
func (w *world) states() map[string]state {
	all := map[string]state{}
	for _, name := range stateNames(w.setting) {
		all[name] = w.machine.state(name)
	}
	return all
}

// tell adds a line to the story, and counts the kind of event.
func (w *world) tell(event, format string, args ...any) {
	if w.broken == nil {
		w.tally[event]++
		w.story = append(w.story, fmt.Sprintf(format, args...))
	}
}

func (w *world) violate(promise, format string, args ...any) {
	if w.broken == nil {
		w.broken = &violation{promise: promise, detail: fmt.Sprintf(format, args...)}
	}
}

func (w *world) String() string {
	text := fmt.Sprintf("With %s:\n  %s", w.setting, strings.Join(w.story, "\n  "))
	if w.broken != nil {
		text += "\nBut " + w.broken.detail + "."
	}
	return text
}

// pickAmong returns the nth newest of the items that qualify, going round, or nil.
func pickAmong[T any](items []*T, n int, qualifies func(*T) bool) *T {
	kept := slices.DeleteFunc(slices.Clone(items), func(item *T) bool { return !qualifies(item) })
	if len(kept) == 0 {
		return nil
	}
	return kept[len(kept)-1-n%len(kept)]
}
