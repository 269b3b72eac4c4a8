package report_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"

	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// TestMain seeds the properties, so that CI is repeatable. The flags
// -rapid.seed and -rapid.checks explore further.
func TestMain(m *testing.M) {
	for name, setting := range map[string]string{"rapid.seed": "1", "rapid.checks": "400", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, setting); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func quote(s string) string {
	data, _ := json.Marshal(s)
	return string(data)
}

var hostile = rapid.Custom(func(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{
		"`", "``", "```", "|", `\`, "\n", "\n\n", "\r", " ", "    ", "\t", "a", "@someone", "#12", "GH-3", "<b>", "</details>", "<!--", "-->",
		"[x](y)", "![x](y)", "https://example.test", "www.example.test", "a@example.test", "*x*", "_x_", "~~x~~", "&lt;", "$x$", ":+1:",
		"- ", "1. ", "> ", "# ", "---", "===", "\x1b[31m", "\u202e", "é", ".", ":",
	}), 0, 6).Draw(t, "parts"), "")
})

// tree draws a JSON value and a mask for it. Each marked string is a canary.
func tree(t *rapid.T, depth int, marked bool, canaries *[]string) (value, mask string) {
	if !marked && canaries != nil && rapid.IntRange(0, 4).Draw(t, "mark") == 0 {
		value, _ = tree(t, depth, true, canaries)
		return value, "true"
	}
	var values, masks []string
	switch kind := rapid.IntRange(0, min(6, 3+depth*3)).Draw(t, "kind"); {
	case kind == 0:
		return rapid.SampledFrom([]string{"null", "true", "1", "2", `""`, "[]", "{}"}).Draw(t, "scalar"), "false"
	case kind <= 3 && marked:
		*canaries = append(*canaries, fmt.Sprintf("Z%dQ", len(*canaries))) // too short to be found by its text
		form := rapid.SampledFrom([]string{"%s", "a\n%s\nb", `{"a":"%s"}`}).Draw(t, "form")
		return quote(fmt.Sprintf(form, (*canaries)[len(*canaries)-1])), "false"
	case kind <= 3:
		return quote(hostile.Draw(t, "string")), "false"
	case kind == 4:
		for range rapid.IntRange(1, 3).Draw(t, "length") {
			v, m := tree(t, depth-1, marked, canaries)
			values = append(values, v)
			masks = append(masks, m)
		}
		return "[" + strings.Join(values, ",") + "]", "[" + strings.Join(masks, ",") + "]"
	case kind == 5 && !marked:
		inner, _ := object(t, depth-1, false, nil)
		return quote(inner), "false"
	}
	return object(t, depth-1, marked, canaries)
}

func object(t *rapid.T, depth int, marked bool, canaries *[]string) (value, mask string) {
	var values, masks []string
	for _, key := range []string{"name", "b", "c" + hostile.Draw(t, "key")}[:rapid.IntRange(1, 3).Draw(t, "members")] {
		v, m := tree(t, depth, marked, canaries)
		values = append(values, quote(key)+":"+v)
		masks = append(masks, quote(key)+":"+m)
	}
	return "{" + strings.Join(values, ",") + "}", "{" + strings.Join(masks, ",") + "}"
}

func change(t *rapid.T, n int, canaries *[]string) testkit.Change {
	c := testkit.Change{Address: fmt.Sprintf("a_b.c%d[%q]", n%2, fmt.Sprint(hostile.Draw(t, "index"), n))}
	c.Actions = rapid.SampledFrom([]string{"update", "create", "delete", "delete,create", "forget"}).Draw(t, "actions")
	if c.Actions != "create" {
		c.Before, c.BeforeMask = object(t, 2, false, canaries)
	}
	if c.Actions != "delete" && c.Actions != "forget" {
		c.After, c.AfterMask = object(t, 2, false, canaries)
		c.ExtraChange = `"replace_paths":[["name"],["b"]],`
	}
	return c
}

func TestAMarkedValueNeverAppears(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var canaries []string
		planned := change(t, 0, &canaries)
		outside := change(t, 0, &canaries)
		outside.Address = planned.Address
		for _, command := range []result.Command{result.CommandPlan, result.CommandDrift} {
			run := judged(t, command, testkit.PlanOf([]testkit.Change{planned}, outside))
			var shown bytes.Buffer
			if err := run.Encode(&shown); err != nil {
				t.Fatal(err)
			}
			shown.WriteString(report.Markdown(run, report.CommentBytes) + report.Text(run, true))
			for _, canary := range canaries {
				if strings.Contains(shown.String(), canary) {
					t.Fatalf("%s is in:\n%s", canary, &shown)
				}
			}
		}
	})
}

func TestAnyDifferenceIsVisible(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, _ := tree(t, 3, false, nil)
		after, _ := tree(t, 3, false, nil)
		if rapid.Bool().Draw(t, "small edit") {
			edit := rapid.SampledFrom([][2]string{{"null", `""`}, {"1", "2"}, {`a"`, `a\n"`}, {`\n`, ` \n`}, {"[]", "[{}]"}}).Draw(t, "edit")
			after = strings.Replace(before, edit[0], edit[1], 1)
			if !json.Valid([]byte(after)) {
				return
			}
		}
		c := testkit.Change{Address: "a_b.c", Actions: "update", Before: `{"v":` + before + `}`, After: `{"v":` + after + `}`}
		lines := judged(t, result.CommandPlan, testkit.PlanOf([]testkit.Change{c})).Roots[0].Changes[0].Diff
		sides := map[byte]string{}
		for _, line := range lines {
			sides[line[0]] += line[1:] + "\n"
		}
		if visible := sides['!'] != "" || sides['+'] != sides['-']; visible != (before != after) {
			t.Fatalf("%s to %s shows as:\n%s", before, after, strings.Join(lines, "\n"))
		}
	})
}

func hostileRun(t *rapid.T) *result.Run {
	run := &result.Run{Command: result.CommandPlan, Label: hostile.Draw(t, "label"), Warnings: []string{"w" + hostile.Draw(t, "warning")}}
	for range rapid.IntRange(1, 3).Draw(t, "roots") {
		var changes []testkit.Change
		for n := range rapid.IntRange(1, 12).Draw(t, "changes") {
			changes = append(changes, change(t, n, nil))
		}
		root := judged(t, result.CommandPlan, testkit.PlanOf(changes)).Roots[0]
		root.Name = hostile.Draw(t, "name")
		root.Warnings = []string{hostile.Draw(t, "warning")}
		root.Diagnostics = []result.Diagnostic{{
			Error:   rapid.Bool().Draw(t, "error"),
			Summary: hostile.Draw(t, "summary"),
			Detail:  hostile.Draw(t, "detail"),
		}}
		run.Roots = append(run.Roots, root)
	}
	return run
}

func TestAnyPlanFitsWithItsVerdict(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		run := hostileRun(t)
		blocked := 0
		for i := range run.Roots {
			blocked += run.Roots[i].Blocked()
			run.Roots[i].Warnings = []string{strings.Repeat("<", rapid.IntRange(0, 9000).Draw(t, "long"))}
		}
		budget := rapid.IntRange(4096, 12000).Draw(t, "budget")
		got := report.Markdown(run, budget)
		headline, _, _ := strings.Cut(got, "\n")
		lacksVerdict := blocked > 0 && !strings.Contains(headline, " blocked")
		if len(got) > budget || lacksVerdict {
			t.Fatalf("%d bytes of %d, for %d blocked: %s", len(got), budget, blocked, headline)
		}
		if got != report.Markdown(run, report.SummaryBytes) && !strings.Contains(got, "Not shown") {
			t.Fatal("something is missing without a word")
		}
		checkInert(t, got)
	})
}

func TestTextStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkInert(t, report.Markdown(hostileRun(t), report.CommentBytes)) })
	for _, name := range []string{"odd-keys-create.tofu", "odd-keys-delete.terraform"} {
		run := judged(t, result.CommandPlan, testkit.Read(t, testkit.Plan(name)))
		checkInert(t, report.Markdown(run, report.CommentBytes))
	}
}

var (
	ownTags  = regexp.MustCompile(`<code>[^<>]*</code>|</?(details|summary|sub)>|<details open>|<br>`)
	ownLink  = regexp.MustCompile(`^https://github\.com/o/r/new/topic\?filename=[\w.%]+(&value=[\w.%+~-]+)?$`)
	isActive = regexp.MustCompile(`[<@$` + "`" + `|]|#\d|GH-\d|://|www\.|:\+1:|&\w+;`)
)

// checkInert parses a report as GitHub Markdown. Outside code there may be
// only our own structure, and nothing that GitHub would link or notify.
func checkInert(t failer, markdown string) {
	source := []byte(markdown)
	depth := 0
	check := func(text string) {
		depth += strings.Count(text, "<details") - strings.Count(text, "</details>")
		if isActive.MatchString(ownTags.ReplaceAllString(text, "")) || depth < 0 {
			t.Fatal("active text ", text, " in:\n", markdown)
		}
	}
	document := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := node.(type) {
		case *ast.CodeSpan, *ast.FencedCodeBlock:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			check(string(n.Value(source)))
		case *ast.RawHTML:
			check(string(n.Segments.Value(source)))
		case *ast.HTMLBlock:
			check(string(n.Lines().Value(source)))
		case *east.TableRow:
			if last := n.LastChild(); !last.HasChildren() || n.ChildCount() != n.Parent().FirstChild().ChildCount() {
				t.Fatal("a broken table in:\n", markdown)
			}
		case *ast.Link:
			if !ownLink.Match(n.Destination) {
				t.Fatal("a link to ", string(n.Destination), " in:\n", markdown)
			}
		case *ast.AutoLink, *ast.Image, *east.Strikethrough, *ast.ThematicBreak, *ast.CodeBlock:
			t.Fatal("a ", node.Kind(), " in:\n", markdown)
		}
		return ast.WalkContinue, nil
	})
	if depth != 0 || strings.ContainsAny(markdown, "\x1b\r\u202e") {
		t.Fatal("an open fold or a control character in:\n", markdown)
	}
}
