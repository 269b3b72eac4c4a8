package roots

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Block is where a resource, a data source or a module call is written.
type Block struct {
	File          string
	Line, EndLine int
	IsCall        bool

	dir, name string // of its module, and in it
	source    string // a call's, or computedSource
	ignored   string // the entries of a resource's ignore_changes, with spaces between them
}

// Holds reports whether a line of a file is in the block.
func (b Block) Holds(file string, line int) bool {
	return file == b.File && b.Line <= line && line <= b.EndLine
}

// Blocks finds the blocks that declare resources, data sources and module calls.
type Blocks struct{ tree *Tree }

// Blocks returns that of the tree.
func (t *Tree) Blocks() Blocks { return Blocks{tree: t} }

// Named returns the blocks of a name, such as "module.app" or "aws_sqs_queue.jobs", in the module in dir.
func (b Blocks) Named(dir, name string) []Block { return b.tree.Module(dir).definitions(name) }

// Declared returns the names of the module's resources and module calls, sorted.
func (m *Module) Declared() []string {
	isData := func(name string) bool { return strings.HasPrefix(name, addressPrefixes["data"]) }
	return slices.DeleteFunc(m.namesWith(""), isData)
}

// definitions puts the block itself ahead of its overrides, which are in the order in which they apply.
func (m *Module) definitions(name string) []Block {
	var all []Block
	for _, file := range m.Paths {
		block, found := m.blocks[blockKey(file, name)]
		switch {
		case !found:
		case IsOverride(file):
			all = append(all, block)
		default: // main.tofu comes after main.tf, and replaces it
			all = slices.Insert(all, 0, block)
		}
	}
	return all
}

func blockKey(file, name string) string { return name + " in " + file }

func (m *Module) noteBlock(name string, block *hcl.Block, file, source string) {
	if m.blocks == nil {
		m.blocks = map[string]Block{}
	}
	end := block.Body.MissingItemRange().End.Line // in JSON that is the closing brace
	if native, ok := block.Body.(*hclsyntax.Body); ok {
		end = native.SrcRange.End.Line
	}
	m.blocks[blockKey(file, name)] = Block{
		File:    file,
		Line:    block.DefRange.Start.Line,
		EndLine: end,
		IsCall:  block.Type == "module",
		dir:     path.Dir(file),
		name:    name,
		source:  source,
		ignored: ignoredIn(block.Body),
	}
	m.noteReferences(name, referencesIn(block.Body))
}
