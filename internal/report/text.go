package report

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// The terminal's colours.
const (
	bold   = "1"
	dim    = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
)

var (
	signColours  = map[byte]string{'+': green, '-': red, '!': yellow}
	stateColours = map[result.State]string{
		result.StateNoChanges: green, result.StateChanges: green, result.StateDestroy: yellow,
		result.StateDenied: red, result.StateError: red,
	}
)

// Text renders all of a run for a terminal or a log.
func Text(run *result.Run, colour bool) string {
	o := buildOutline(run)
	t := terminal{colour: colour}
	t.heading(&o.head)
	for _, p := range o.parts {
		t.part(p)
	}
	if len(o.footer) > 0 {
		t.gap()
		t.line(dim, "", plain(strings.Join(o.footer, " · ")))
	}
	return t.String()
}

type terminal struct {
	strings.Builder
	colour bool
}

func (t *terminal) gap() {
	if !strings.HasSuffix(t.String(), "\n\n") {
		t.WriteByte('\n')
	}
}

func (t *terminal) line(colour, indent, text string) {
	for line := range strings.Lines(printable(text)) {
		line = indent + strings.TrimSuffix(line, "\n")
		if t.colour && colour != "" {
			line = "\x1b[" + colour + "m" + line + "\x1b[0m"
		}
		t.WriteString(line)
		t.WriteByte('\n')
	}
}

func (t *terminal) heading(h *heading) {
	t.line(bold+";"+stateColours[h.state], "", h.icon+" "+plain(h.title))
	var parts []string
	for _, c := range h.counts {
		parts = append(parts, prose.Number(c.n)+" "+c.what)
	}
	t.line("", "", strings.Join(parts, ", "))
}

// part prints its heading only if it has an entry.
func (t *terminal) part(p part) {
	needsHeading := p.head != nil
	for i := range p.sections {
		s := &p.sections[i]
		if len(s.entries) == 0 || s.linksOnly {
			continue
		}
		t.gap()
		if needsHeading {
			t.line("", "", strings.Repeat("─", 72))
			t.heading(p.head)
			t.gap()
			needsHeading = false
		}
		t.section(s)
	}
}

func (t *terminal) section(s *section) {
	t.line("", "", s.title)
	t.line("", "", s.foldAs)
	if s.isGrid {
		t.grid(s)
		return
	}
	if s.style == snippet {
		t.gap()
		t.line("", "", s.head)
	}
	for i := range s.entries {
		switch e := &s.entries[i]; s.style {
		case snippet:
			t.line("", "", e.text)
		case table:
			t.row(s, e)
		case paragraphs:
			t.line("", "", strings.TrimLeft(e.icon+" "+e.text, " "))
			t.detail(e)
		case folds:
			if e.hasDetail() || !s.detailOnly {
				t.line(bold, "", strings.TrimLeft(e.icon+" "+plain(e.text), " "))
				t.detail(e)
			}
		}
	}
}

// grid prints one line for each row, under the names of the columns.
func (t *terminal) grid(s *section) {
	rows := [][]string{s.columns}
	for i := range s.entries {
		var cells []string
		for _, cell := range s.entries[i].cells {
			cells = append(cells, printable(oneLine(plain(cell))))
		}
		rows = append(rows, cells)
	}
	widths := make([]int, len(s.columns))
	for _, cells := range rows {
		for i, cell := range cells {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	t.line(bold, "", padded(rows[0], widths))
	for _, cells := range rows[1:] {
		t.line("", "", padded(cells, widths))
	}
}

func padded(cells []string, widths []int) string {
	var line strings.Builder
	for i, cell := range cells {
		fmt.Fprintf(&line, "%-*s  ", widths[i], cell)
	}
	return strings.TrimRight(line.String(), " ")
}

func (t *terminal) row(s *section, e *entry) {
	subject := strings.ReplaceAll(e.cells[0], "\u00a0", " ") + " " + strings.ReplaceAll(plain(e.cells[1]), "\n", " · ")
	t.line(bold, "", subject)
	about := plain(e.cells[2])
	for i := 3; i < len(e.cells); i++ {
		about += " · " + e.cells[i] + " to " + strings.ToLower(s.columns[i])
	}
	t.line("", "     ", about)
	for _, member := range e.members {
		t.line(dim, "     ", oneLine(member))
	}
}

func (t *terminal) detail(e *entry) {
	for _, line := range e.diff {
		if line != "" {
			t.line(signColours[line[0]], "  ", line)
		}
	}
	t.line("", "    ", e.message)
	for _, help := range e.help {
		t.line("", "  ", help.Text)
		t.line(dim, "      ", terminated(help.Head)+strings.Join(help.Items, "\n"))
	}
	for _, member := range e.members {
		t.line(dim, "    for ", oneLine(member))
	}
	if e.hasDetail() {
		t.gap()
	}
}
