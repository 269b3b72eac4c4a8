package roots

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwarden/tfwarden/internal/hclfile"
)

var encryptionSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "encryption"}}}

// noteEncryption takes the body of a terraform block.
func (m *Module) noteEncryption(settings hcl.Body) {
	content, _, _ := settings.PartialContent(encryptionSchema)
	for _, block := range content.Blocks {
		m.encryptionUses = append(m.encryptionUses, referencesIn(block.Body)...)
	}
}

// EncryptionVariables names the variables that a root's settings for OpenTofu's encryption use, directly or through locals.
// extra is the text of TF_ENCRYPTION, which adds to those settings.
func (e Evaluator) EncryptionVariables(dir, extra string) []string {
	uses := slices.Clone(e.tree.Module(dir).encryptionUses)
	if body, _ := hclfile.Parse("", []byte(extra)); body != nil {
		uses = append(uses, referencesIn(body)...)
	}
	if len(uses) == 0 {
		return nil
	}
	var names []string
	unvisited := e.locals(dir)
	for i := 0; i < len(uses); i++ {
		name := secondName(uses[i])
		if uses[i].RootName() == "var" && !slices.Contains(names, name) {
			names = append(names, name)
		}
		if found, isNew := unvisited[name]; isNew && uses[i].RootName() == "local" {
			delete(unvisited, name)
			uses = append(uses, found.expression.Variables()...)
		}
	}
	return names
}

func secondName(reference hcl.Traversal) string {
	if len(reference) < 2 {
		return ""
	}
	attribute, _ := reference[1].(hcl.TraverseAttr)
	return attribute.Name
}

// VarFileAssignments returns what a root's var files assign, as -var takes it. Of those for one name, the last counts.
func (e Evaluator) VarFileAssignments(root Root) []string {
	var assignments []string
	for _, file := range root.VarFiles {
		for name, value := range e.assignmentsIn(root.fromTop(file)) {
			switch {
			case value.IsNull() || !value.IsWhollyKnown():
			case value.Type() == cty.String:
				assignments = append(assignments, name+"="+value.AsString())
			default:
				assignments = append(assignments, name+"="+string(hclwrite.TokensForValue(value).Bytes()))
			}
		}
	}
	return assignments
}
