// Package report renders results as Markdown or as terminal text. Both come
// from one outline, so they always say the same.
package report

import (
	"cmp"
	"slices"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// outline is a report before it has a format. All its strings are messages in
// the sense of package prose: a renderer trusts none of them.
type outline struct {
	head   heading
	parts  []part
	footer []string
	links  []link
}

type link struct{ text, url string }

type heading struct {
	icon   string
	title  string
	counts []count
	state  result.State
}

type count struct {
	n    int
	what string
}

// part is the sections of one root, or of the run. Only a root among several
// has a heading of its own.
type part struct {
	head     *heading
	sections []section
}

type style int

const (
	paragraphs style = iota // each entry stands unfolded, with its detail
	folds                   // each entry is one line that opens to its detail
	table                   // each entry is a row of cells
	snippet                 // the entries are the lines of one code block
)

// rank orders what gets the bytes of a limited report, the most dangerous first.
type rank int

const (
	rankFailure rank = iota
	rankRoots
	rankBlocked
	rankBroadAccess
	rankDenials
	rankErrors
	rankErrorDetail
	rankHelp
	rankDestroys
	rankAccess
	rankWarnings
	rankManyDestroys // the rows after the first few hundred
	rankInvocations
	rankUpdates
	rankReplaceDetail
	rankUpdateDetail
	rankOthers
	rankCreates
	rankOtherDetail
	rankCreateDetail
	rankNotes
	rankDeleteDetail
)

type section struct {
	style    style
	title    string   // above the entries
	foldAs   string   // if set, the whole section is folded under this line
	columns  []string // of a table
	language string   // of a snippet
	head     string   // a snippet's first lines
	noun     string   // what an entry is, to say how many are missing

	// open unfolds the entries. With detailOnly an entry is nothing without its detail.
	open, detailOnly bool
	// stacks puts, in Markdown, a table's third cell under its second.
	stacks bool
	// isGrid keeps, in a terminal, a table's cells in labelled columns.
	isGrid bool
	// linksOnly says that the section is nothing without its links, which a terminal does not show.
	linksOnly bool

	entries []entry
}

type entry struct {
	icon    string
	text    string
	cells   []string // in a table; a line break in a cell is kept
	diff    []string
	message string        // a detail that is plain text
	help    []result.Help // a detail too
	link    link          // for each literal that is its text
	module  string        // that its changes are in
	members []string      // the addresses that a collapsed entry stands for

	rank, detailRank rank
}

func (s *section) weight() int {
	total := 0
	for i := range s.entries {
		total += s.entries[i].weight()
	}
	return total
}

func (e *entry) weight() int { return max(len(e.members), 1) }

func (e *entry) hasDetail() bool {
	return len(e.diff)+len(e.message)+len(e.help)+len(e.members) > 0
}

func buildOutline(run *result.Run) outline {
	o := outline{head: runHeading(run), footer: footer(run), links: []link{{"run", run.URL}}}
	warnings := textSection("⚠️", rankWarnings, "warning", runWarnings(run))
	if len(run.Roots) == 1 {
		if d := run.Roots[0].Drift; d != nil {
			o.links = append(o.links, link{"issue", d.IssueURL})
		}
		sections := []section{failureSection(run.Failure)}
		sections = append(sections, rootSections(&run.Roots[0], warnings, consentLink(&run.Roots[0]))...)
		sections = append(sections, listedRootsTable(run))
		o.parts = []part{{sections: sections}}
		return o
	}
	roots := byDanger(run.Roots)
	overview := []section{failureSection(run.Failure)}
	overview = append(overview, rootTable(roots)...)
	overview = append(overview, consentLink(roots...), warnings, listedRootsTable(run))
	overview = append(overview, inventorySections(run.Inventory)...)
	o.parts = []part{{sections: overview}}
	for _, root := range roots {
		head := rootHeading(root)
		if root.Fingerprint != "" && root.HasChanges() {
			head.title += " · " + prose.Code(shortFingerprint(root))
		}
		o.parts = append(o.parts, part{head: &head, sections: rootSections(root, section{}, section{})})
	}
	return o
}

// maxUnplanned is how many of the files that were not planned are named.
const maxUnplanned = 20

func runWarnings(run *result.Run) []string {
	if len(run.Unplanned) == 0 {
		return run.Warnings
	}
	unplanned := "No root of this run reads " + prose.Codes(run.Unplanned, maxUnplanned) + ", so nothing here says what that change does. " +
		"Unless another job plans it, add its root to this job's `working-directory` or `roots`."
	return append([]string{unplanned}, run.Warnings...)
}

func byDanger(roots []result.Root) []*result.Root {
	type ranked struct {
		root                    *result.Root
		state, destroys, widens int
	}
	all := make([]ranked, len(roots))
	for i := range roots {
		all[i] = ranked{root: &roots[i], state: int(roots[i].State()), destroys: roots[i].Destroys(), widens: widensAccess(&roots[i])}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return cmp.Or(b.state-a.state, b.destroys-a.destroys, b.widens-a.widens) })
	sorted := make([]*result.Root, len(all))
	for i := range all {
		sorted[i] = all[i].root
	}
	return sorted
}

func rootSections(root *result.Root, ofRun, toConsent section) []section {
	sections := []section{failureSection(root.Failure), toolErrors(root), unlockSection(root.Unlock)}
	if root.Partial != "" {
		sections = append(sections, textSection("⚠️", rankFailure, "warning", []string{"Partial plan: " + root.Partial}))
	}
	if root.Preview != "" && root.Drift == nil {
		text := "Preview: " + root.Preview + " After the merge it is planned afresh, and applied if it changes no more than this."
		sections = append(sections, textSection("🔭", rankWarnings, "note", []string{text}))
	}
	warnings := []section{ofRun, textSection("⚠️", rankWarnings, "warning", root.Warnings), toolWarnings(root)}
	notes := textSection("ℹ️", rankNotes, "note", root.Notes)
	if len(root.Identities) > 0 {
		text := "Ran as " + prose.Codes(root.Identities, manyEntries)
		notes.entries = append(notes.entries, entry{icon: "🔑", text: text, rank: rankWarnings})
	}
	if root.Drift != nil {
		return slices.Concat(sections, driftSections(root), warnings, []section{notes})
	}
	sections = append(sections, applyProgress(root)...)
	own := root.Own()
	sections = append(sections, verdictSections(own, toConsent)...)
	sections = append(sections, findingSections(root)...)
	sections = append(sections, removedSafeguards(own), textSection("🔌", rankWarnings, "note", root.Providers), overlapSection(root))
	return withFewLinks(slices.Concat(sections, warnings, changeSections(own), waitingSections(root), []section{notes}))
}

// verdictSections are the destroys and then the access. The next steps stand with what they are for.
func verdictSections(root *result.Root, toConsent section) []section {
	nextSteps := []section{textSection("⛔", rankDenials, "denial", root.Guard.Denials)}
	for _, help := range root.Guard.Help {
		nextSteps = append(nextSteps, helpSection(help))
	}
	nextSteps = append(nextSteps, toConsent)
	destroys := []section{destroyTable(root)}
	if root.Blocked() > 0 {
		return slices.Concat(destroys, nextSteps, accessSections(root))
	}
	return slices.Concat(destroys, accessSections(root), nextSteps)
}
