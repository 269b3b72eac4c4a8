package roots

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

var (
	resourceSchema  = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "lifecycle"}}}
	lifecycleSchema = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "ignore_changes"}}}
)

// IgnoreChanges returns the block that gives the trail's resource its ignore_changes, and the entries:
// "all", or the names in a path, such as "spec.template" for spec[0].template. An override file wins.
func (t Trail) IgnoreChanges() (Block, []string) {
	if len(t.Steps) == 0 {
		return Block{}, nil
	}
	definitions := t.Steps[len(t.Steps)-1]
	deciding := definitions[0]
	for _, block := range definitions {
		if IsOverride(block.File) && block.ignored != "" {
			deciding = block
		}
	}
	return deciding, strings.Fields(deciding.ignored)
}

// ignoredIn returns the entries of a resource's ignore_changes, with spaces between them.
func ignoredIn(resource hcl.Body) string {
	content, _, _ := resource.PartialContent(resourceSchema) // the tool reports what is wrong with it
	var entries []string
	for _, lifecycle := range content.Blocks {
		settings, _, _ := lifecycle.Body.PartialContent(lifecycleSchema)
		if attribute := settings.Attributes["ignore_changes"]; attribute != nil {
			entries = append(entries, ignoredBy(attribute.Expr)...)
		}
	}
	return strings.Join(entries, " ")
}

// ignoredBy leaves out the entries that name one key of a map.
func ignoredBy(setting hcl.Expression) []string {
	if hcl.ExprAsKeyword(setting) == "all" {
		return []string{"all"}
	}
	list, _ := hcl.ExprList(setting)
	var entries []string
	for _, entry := range list {
		traversal, _ := hcl.RelTraversalForExpr(entry)
		if names := namesIn(traversal); len(names) > 0 {
			entries = append(entries, strings.Join(names, "."))
		}
	}
	return entries
}

func namesIn(traversal hcl.Traversal) []string {
	var names []string
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			names = append(names, step.Name)
		case hcl.TraverseIndex:
			if step.Key.Type() == cty.String {
				return nil
			}
		}
	}
	return names
}
