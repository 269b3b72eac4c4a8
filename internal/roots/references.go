package roots

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// DataSources returns the data blocks that a resource or a module call takes values from: directly, or through other
// data blocks and locals of its module.
func (b Blocks) DataSources(block Block) []Block {
	m := b.tree.Module(block.dir)
	var blocks []Block
	names := []string{block.name}
	for i := 0; i < len(names); i++ {
		for _, name := range m.references[names[i]] {
			if !slices.Contains(names, name) {
				names = append(names, name)
				blocks = append(blocks, m.definitions(name)...)
			}
		}
	}
	return blocks
}

func (m *Module) noteLocals(body hcl.Body) {
	attributes, _ := body.JustAttributes()
	for name, attribute := range attributes {
		m.noteReferences("local."+name, attribute.Expr.Variables())
	}
}

func (m *Module) noteReferences(from string, references []hcl.Traversal) {
	if m.references == nil {
		m.references = map[string][]string{}
	}
	for _, reference := range references {
		if name := followedName(reference); name != "" {
			m.references[from] = append(m.references[from], name)
		}
	}
}

// followed has how many parts the name has of each kind of thing that DataSources follows.
var followed = map[string]int{"data": 3, "local": 2}

// followedName is "" for a reference to anything else.
func followedName(reference hcl.Traversal) string {
	length, isFollowed := followed[reference.RootName()]
	if !isFollowed || len(reference) < length {
		return ""
	}
	parts := []string{reference.RootName()}
	for _, step := range reference[1:length] {
		attribute, ok := step.(hcl.TraverseAttr)
		if !ok {
			return ""
		}
		parts = append(parts, attribute.Name)
	}
	return strings.Join(parts, ".")
}

// referencesIn leaves out depends_on, which takes no value.
func referencesIn(body hcl.Body) []hcl.Traversal {
	var references []hcl.Traversal
	attributes, _ := body.JustAttributes() // it objects to nested blocks, and returns the attributes all the same
	for name, attribute := range attributes {
		if name != "depends_on" {
			references = append(references, attribute.Expr.Variables()...)
		}
	}
	if native, ok := body.(*hclsyntax.Body); ok { // in JSON they are among the attributes
		for _, nested := range native.Blocks {
			references = append(references, referencesIn(nested.Body)...)
		}
	}
	return references
}
