package preview

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// WithVariables is Build for a view in which the root module reads an expression in place of each of some
// variables. The expression may refer to the variable itself. root has only that module's own files.
func WithVariables(folder string, root Root, expressions map[string]string) (string, error) {
	folder, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return "", err
	}
	view := mirror{top: filepath.Join(folder, "view")}
	names := slices.Sorted(maps.Keys(expressions))
	for _, file := range root.Files {
		text, err := os.ReadFile(file)
		if err != nil {
			return "", err
		}
		source := Source{Name: file, Text: text}.withRealPaths(view.top)
		for _, name := range names {
			source = source.redirectVariable(name)
		}
		if err := view.write(file, source.Text); err != nil {
			return "", err
		}
	}
	var locals strings.Builder
	for _, name := range names {
		fmt.Fprintf(&locals, "locals {\n%s = %s\n}\n", localFor(name), expressions[name])
	}
	if err := view.write(filepath.Join(root.Dir, localsFile), []byte(locals.String())); err != nil {
		return "", err
	}
	return view.open(root.Dir)
}

func localFor(variable string) string { return "tfwarden_preview_" + variable }

// redirectVariable leaves variable blocks alone, since a validation must refer to its variable.
func (s Source) redirectVariable(name string) Source {
	body := s.body()
	if body == nil {
		return s.Redirect("var."+name, "local."+localFor(name))
	}
	isInVariable := func(span hcl.Range) bool {
		return slices.ContainsFunc(body.Blocks, func(block *hclsyntax.Block) bool {
			return block.Type == "variable" && block.Range().Overlaps(span)
		})
	}
	return s.edited(func(node hclsyntax.Node) []edit {
		reference, isReference := node.(*hclsyntax.ScopeTraversalExpr)
		if !isReference || !startsWith(reference.Traversal, []string{"var", name}) || isInVariable(node.Range()) {
			return nil
		}
		span := reference.Traversal[:2].SourceRange()
		return []edit{{start: span.Start.Byte, end: span.End.Byte, text: "local." + localFor(name)}}
	})
}
