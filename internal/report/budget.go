package report

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
)

// missingBytes is kept free for saying what is missing.
const missingBytes = 700

// slot is an entry's place in the report, and what it has been given.
type slot struct {
	part     *frame
	frame    *frame
	section  *section
	entry    *entry
	text     string
	detailed bool
}

// frame is text around entries, paid for by the first of them that is shown.
type frame struct {
	before, after string
	paid          bool
}

func (f *frame) cost() int {
	if f.paid {
		return 0
	}
	return len(f.before) + len(f.after)
}

// claim asks for room for a slot's line or for its detail.
type claim struct {
	*slot
	rank   rank
	detail bool
}

// fit renders as much as the budget holds. Claims are served in order of
// danger. An entry comes whole or not at all, and once a line had to go,
// nothing less dangerous takes its place.
func fit(parts []part, budget int) (string, missing) {
	slots, claims := claimsOf(parts)
	slices.SortStableFunc(claims, func(a, b claim) int { return int(a.rank - b.rank) })

	full := false
	var fullAt rank // of the first line that did not fit
	for _, c := range claims {
		exhausted := c.rank > fullAt || budget < missingBytes
		if full && exhausted {
			break
		}
		text := c.render(budget)
		cost := len(text) - len(c.text) + c.part.cost() + c.frame.cost()
		switch {
		case text != "" && cost <= budget:
			budget -= cost
			c.grant(text)
		case !c.detail && !full:
			full = true
			fullAt = c.rank
		}
	}
	return assemble(slots)
}

// render returns the text that the claim asks room for, or "" if it cannot be granted.
func (c claim) render(budget int) string {
	if !c.detail {
		return c.section.brief(c.entry)
	}
	lineWasDropped := c.text == "" && !c.section.detailOnly
	if lineWasDropped || leastSize(c.entry) > budget {
		return ""
	}
	return c.section.full(c.entry)
}

func (c claim) grant(text string) {
	c.text = text
	c.detailed = c.detail
	c.part.paid = true
	c.frame.paid = true
}

func claimsOf(parts []part) (slots []*slot, claims []claim) {
	for _, p := range parts {
		heading := &frame{}
		if p.head != nil {
			heading.before = p.head.markdown("####")
		}
		for i := range p.sections {
			s := &p.sections[i]
			if len(s.entries) == 0 {
				continue
			}
			f := &frame{}
			f.before, f.after = s.frame()
			for j := range s.entries {
				e := &s.entries[j]
				sl := &slot{part: heading, frame: f, section: s, entry: e}
				slots = append(slots, sl)
				if !s.detailOnly {
					claims = append(claims, claim{slot: sl, rank: e.rank})
				}
				if sl.wantsDetail() {
					claims = append(claims, claim{slot: sl, rank: max(e.rank, e.detailRank), detail: true})
				}
			}
		}
	}
	return slots, claims
}

func (s *slot) wantsDetail() bool { return s.section.style != table && s.entry.hasDetail() }

// leastSize spares rendering a detail that cannot fit.
func leastSize(e *entry) int {
	size := len(e.message)
	for _, line := range e.diff {
		size += len(line)
	}
	return size
}

func assemble(slots []*slot) (string, missing) {
	var (
		b          strings.Builder
		m          missing
		part, open *frame
	)
	for _, s := range slots {
		switch {
		case s.text == "" && !s.section.detailOnly:
			m.add(s.section.noun, s.entry.weight())
		case s.wantsDetail() && !s.detailed:
			m.details += s.entry.weight()
		}
		if s.text == "" {
			continue
		}
		if s.frame != open {
			if open != nil {
				b.WriteString(open.after)
			}
			if s.part != part {
				b.WriteString(s.part.before)
			}
			b.WriteString(s.frame.before)
			part = s.part
			open = s.frame
		}
		b.WriteString(s.text)
	}
	if open != nil {
		b.WriteString(open.after)
	}
	return b.String(), m
}

// missing counts what did not fit.
type missing struct {
	entries []count
	details int
}

func (m *missing) add(noun string, n int) {
	i := slices.IndexFunc(m.entries, func(c count) bool { return c.what == noun })
	if i < 0 {
		m.entries = append(m.entries, count{n: n, what: noun})
		return
	}
	m.entries[i].n += n
}

func (m missing) markdown(budget int) string {
	var items []string
	for _, c := range m.entries {
		items = append(items, prose.Plural(c.n, c.what))
	}
	if m.details > 0 {
		items = append(items, "the details of "+prose.Plural(m.details, "item"))
	}
	if len(items) == 0 {
		return ""
	}
	where := "The log has everything."
	if budget <= CommentBytes {
		where = "The job summary has more, and the log has everything."
	}
	return "> ✂️ **Not shown, for lack of room:** " + strings.Join(items, ", ") + ". " + where + "\n\n"
}
