package report

import (
	"regexp"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// The sizes that GitHub accepts.
const (
	CommentBytes = 65536
	SummaryBytes = 1 << 20
)

const (
	// maxMessage bounds a message outside a fold; the log has the rest.
	maxMessage = 3000
	// maxMembers is how many addresses or findings an annotation or an issue's comment names.
	maxMembers = 20
)

// Markdown renders a run as GitHub Markdown of at most budget bytes. The
// verdict and the counts are always there; they need up to 4 KiB.
func Markdown(run *result.Run, budget int) string {
	o := buildOutline(run)
	top := o.head.markdown("###")
	bottom := o.markdownFooter()
	body, missing := fit(o.parts, budget-len(top)-len(bottom)-missingBytes)
	return top + body + missing.markdown(budget) + bottom
}

func (h *heading) markdown(level string) string {
	text := level + " " + h.icon + " " + markdown(h.title) + "\n"
	for i, c := range h.counts {
		if i > 0 {
			text += " · "
		}
		text += "**" + prose.Number(c.n) + "** " + c.what
	}
	return strings.TrimSuffix(text, "\n") + "\n\n"
}

var plainURL = regexp.MustCompile(`^https?://[\w./:%-]{1,400}$`)

func (o *outline) markdownFooter() string {
	var items []string
	for _, item := range o.footer {
		items = append(items, markdown(item))
	}
	for _, l := range o.links {
		if plainURL.MatchString(l.url) {
			items = append(items, "["+l.text+"]("+l.url+")")
		}
	}
	if len(items) == 0 {
		return ""
	}
	return "<sub>" + strings.Join(items, " · ") + "</sub>\n"
}

// frame returns what stands before and after a section's entries.
func (s *section) frame() (before, after string) {
	if s.title != "" {
		before = markdown(prose.Truncate(s.title, maxMessage)) + "\n\n"
	}
	if s.foldAs != "" {
		before += "<details><summary>" + inHTML(prose.Truncate(s.foldAs, maxMessage), link{}) + "</summary>\n\n"
	}
	switch s.style {
	case table:
		columns := s.markdownCells(s.columns)
		before += "| " + strings.Join(columns, " | ") + " |\n" + strings.Repeat("|---", len(columns)) + "|\n"
		after = "\n"
	case snippet:
		longest := prose.LongestRun(s.head, '`')
		for i := range s.entries {
			longest = max(longest, prose.LongestRun(s.entries[i].text, '`'))
		}
		fence := fenceAround(longest)
		before += fence + language(s.language) + "\n" + terminated(printable(s.head))
		after = fence + "\n\n"
	case folds:
		after = "\n"
	case paragraphs:
	}
	if s.foldAs != "" {
		after += "</details>\n\n"
	}
	return before, after
}

func (s *section) markdownCells(cells []string) []string {
	if s.stacks {
		return []string{cells[0], cells[1] + "<br>" + cells[2]}
	}
	return cells
}

// brief renders an entry without its detail.
func (s *section) brief(e *entry) string {
	switch s.style {
	case table:
		var cells []string
		for _, cell := range e.cells {
			cells = append(cells, strings.ReplaceAll(markdownWith(prose.Truncate(cell, maxMessage), e.link), "|", `\|`))
		}
		return "| " + strings.Join(s.markdownCells(cells), " | ") + " |\n"
	case snippet:
		return terminated(printable(e.text))
	case folds:
		return "- " + markdownWith(e.line(), e.link) + "\n"
	default:
		return markdownWith(e.line(), e.link) + "\n\n"
	}
}

func (e *entry) line() string {
	return strings.TrimLeft(e.icon+" "+prose.Truncate(e.text, maxMessage), " ")
}

// full renders an entry with its detail.
func (s *section) full(e *entry) string {
	var detail strings.Builder
	detail.WriteString(fenced("diff", strings.Join(e.diff, "\n")))
	detail.WriteString(fenced("text", e.message))
	for _, help := range e.help {
		detail.WriteString(markdown(help.Text) + "\n\n")
		detail.WriteString(fenced(language(help.Language), terminated(help.Head)+strings.Join(help.Items, "\n")))
	}
	if len(e.members) > 0 {
		detail.WriteString(markdown("For each of "+prose.Codes(e.members, manyDestroys)) + "\n\n")
	}
	if s.style == paragraphs {
		return s.brief(e) + detail.String()
	}
	tag := "<details>"
	if s.open {
		tag = "<details open>"
	}
	return tag + "<summary>" + inHTML(e.line(), e.link) + "</summary>\n\n" + detail.String() + "</details>\n\n"
}

// fenceAround is one that no run of that many backticks can close.
func fenceAround(backticks int) string { return strings.Repeat("`", max(3, backticks+1)) }

func fenced(language, text string) string {
	if text == "" {
		return ""
	}
	fence := fenceAround(prose.LongestRun(text, '`'))
	return fence + language + "\n" + terminated(printable(text)) + fence + "\n\n"
}

// language admits only the languages of our own snippets: others, such as
// mermaid, make GitHub draw the block.
func language(name string) string {
	if name == "yaml" || name == "hcl" || name == "sh" {
		return name
	}
	return "text"
}

func terminated(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
