package roots

import (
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
	for _, name := range address.Blocks(instance) {
		block, found := t.Module(dir).blocks[name]
		if !found {
			break
		}
		blocks = append(blocks, block)
		if block.calls == "" {
			break
		}
		dir = block.calls
	}
	return blocks
}

// noteBlock keeps the block itself rather than an override of it.
func (m *Module) noteBlock(name string, block *hcl.Block, file, calls string) {
	if _, known := m.blocks[name]; known && IsOverride(file) {
		return
	}
	if m.blocks == nil {
		m.blocks = map[string]Block{}
	}
	end := block.Body.MissingItemRange().End.Line // in JSON that is the closing brace
	if native, ok := block.Body.(*hclsyntax.Body); ok {
		end = native.SrcRange.End.Line
	}
	m.blocks[name] = Block{File: file, Line: block.DefRange.Start.Line, EndLine: end, IsCall: block.Type == "module", calls: calls}
}
