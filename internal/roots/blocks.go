package roots

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwarden/tfwarden/internal/address"
)

// Block is where a resource or a module call is written.
type Block struct {
	File          string
	Line, EndLine int
	IsCall        bool

	calls string // the directory of a local module
}

// Holds reports whether a line of a file is in the block.
func (b Block) Holds(file string, line int) bool {
	return file == b.File && b.Line <= line && line <= b.EndLine
}

// Blocks returns the module calls that lead to a resource instance of the root in dir, and then its own block. It ends
// early at a module that is downloaded, and at a resource that is no longer in the configuration.
func (t *Tree) Blocks(dir, instance string) []Block {
	var blocks []Block
	for _, definitions := range t.Definitions(dir, instance) {
		blocks = append(blocks, definitions[0])
	}
	return blocks
}

// Definitions is Blocks with each block's namesakes after it: those in override files, and in a .tf file that a .tofu
// file replaces.
func (t *Tree) Definitions(dir, instance string) [][]Block {
	var steps [][]Block
	for _, name := range address.Blocks(instance) {
		definitions := t.Module(dir).definitions(name)
		if len(definitions) == 0 {
			break
		}
		steps = append(steps, definitions)
		dir = calledBy(definitions)
		if dir == "" {
			break
		}
	}
	return steps
}

// calledBy returns the directory of a local module, which an override may change.
func calledBy(definitions []Block) string {
	dir := definitions[0].calls
	for _, block := range definitions {
		if IsOverride(block.File) && block.calls != "" {
			dir = block.calls
		}
	}
	return dir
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

func (m *Module) noteBlock(name string, block *hcl.Block, file, calls string) {
	if m.blocks == nil {
		m.blocks = map[string]Block{}
	}
	end := block.Body.MissingItemRange().End.Line // in JSON that is the closing brace
	if native, ok := block.Body.(*hclsyntax.Body); ok {
		end = native.SrcRange.End.Line
	}
	m.blocks[blockKey(file, name)] = Block{File: file, Line: block.DefRange.Start.Line, EndLine: end, IsCall: block.Type == "module", calls: calls}
}
