package preview

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwarden/tfwarden/internal/hclfile"
)

// sourceFile is a configuration file. Its edits keep every line where it is, so that diagnostics still fit the original.
type sourceFile struct {
	Name string
	Text []byte
}

// body is nil for JSON, and for what does not parse: that is for the tool to report.
func (s sourceFile) body() *hclsyntax.Body {
	body, whole := hclfile.Parse(s.Name, s.Text)
	if !whole {
		return nil
	}
	native, _ := body.(*hclsyntax.Body)
	return native
}

// edit replaces the bytes from start to end.
type edit struct {
	start, end int
	text       string
}

// edited applies the edits that find gives for each node. They must not overlap.
func (s sourceFile) edited(find func(hclsyntax.Node) []edit) sourceFile {
	body := s.body()
	if body == nil {
		return s
	}
	var edits []edit
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics { // it returns only what this does
		edits = append(edits, find(node)...)
		return nil
	})
	slices.SortFunc(edits, func(a, b edit) int { return b.start - a.start })
	text := slices.Clone(s.Text)
	for _, e := range slices.Compact(edits) {
		text = slices.Replace(text, e.start, e.end, []byte(e.text)...)
	}
	return sourceFile{Name: s.Name, Text: text}
}

// redirect makes each reference that starts with from, such as "var.cidr", start with to. It leaves those in the spared ranges.
func (s sourceFile) redirect(from, to string, spared ...hcl.Range) sourceFile {
	if hclfile.IsJSON(s.Name) {
		reference := regexp.MustCompile(`\b` + regexp.QuoteMeta(from) + `([^\w-])`)
		return sourceFile{Name: s.Name, Text: reference.ReplaceAll(s.Text, []byte(strings.ReplaceAll(to, "$", "$$")+"${1}"))}
	}
	steps := strings.Split(from, ".")
	return s.edited(func(node hclsyntax.Node) []edit {
		reference, isReference := node.(*hclsyntax.ScopeTraversalExpr)
		if !isReference || !startsWith(reference.Traversal, steps) || slices.ContainsFunc(spared, node.Range().Overlaps) {
			return nil
		}
		span := reference.Traversal[:len(steps)].SourceRange()
		return []edit{{start: span.Start.Byte, end: span.End.Byte, text: to}}
	})
}

func startsWith(traversal hcl.Traversal, steps []string) bool {
	if len(traversal) < len(steps) || traversal.RootName() != steps[0] {
		return false
	}
	for i, step := range steps[1:] {
		if attribute, isAttribute := traversal[i+1].(hcl.TraverseAttr); !isAttribute || attribute.Name != step {
			return false
		}
	}
	return true
}

// withRealPaths makes abspath and path.cwd give what they would in the checkout, whose view is below top.
func (s sourceFile) withRealPaths(top string) sourceFile {
	return s.edited(func(node hclsyntax.Node) []edit {
		call, isCall := node.(*hclsyntax.FunctionCallExpr)
		reference, isReference := node.(*hclsyntax.ScopeTraversalExpr)
		isAbsolute := isCall && call.Name == "abspath" || isReference && startsWith(reference.Traversal, []string{"path", "cwd"})
		if !isAbsolute {
			return nil
		}
		span := node.Range()
		return []edit{
			{start: span.Start.Byte, end: span.Start.Byte, text: "trimprefix("},
			{start: span.End.Byte, end: span.End.Byte, text: ", " + hclfile.Quote(top) + ")"},
		}
	})
}

var dataSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "data", LabelNames: []string{"type", "name"}}}}

// dataBlocks has none for what does not parse.
func (s sourceFile) dataBlocks() hcl.Blocks {
	body, whole := hclfile.Parse(s.Name, s.Text)
	if !whole {
		return nil
	}
	content, _, _ := body.PartialContent(dataSchema)
	return content.Blocks
}

// arguments returns the text of each of a terraform_remote_state block's, or nil if the file has no such block.
// That of a JSON file means the same in HCL.
func (s sourceFile) arguments(name string) map[string]string {
	for _, block := range s.dataBlocks() {
		if slices.Equal(block.Labels, []string{"terraform_remote_state", name}) {
			attributes, _ := block.Body.JustAttributes() // it objects to nested blocks, and returns the attributes all the same
			texts := map[string]string{}
			for argument, attribute := range attributes {
				texts[argument] = string(attribute.Expr.Range().SliceBytes(s.Text))
			}
			return texts
		}
	}
	return nil
}
