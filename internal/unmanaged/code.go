package unmanaged

import (
	"bytes"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwarden/tfwarden/internal/address"
)

// ModuleReader returns a module's configuration files by name. Its key is "" for the root, and else such as "app.queue".
type ModuleReader func(key string) (map[string][]byte, error)

// code knows which resources have a `dynamic "inline_policy"` block. A plan leaves those out.
type code struct {
	read    ModuleReader
	modules map[string]generators // by key
}

// generators are the resources of one module that have such a block.
type generators struct {
	blocks   map[string]bool // by type and name
	isUnread bool            // any may have one
}

// mayGenerate is true, too, if the code cannot be read.
func (c code) mayGenerate(instance string) bool {
	blocks := address.Blocks(instance)
	if c.read == nil || len(blocks) == 0 {
		return true
	}
	calls := blocks[:len(blocks)-1]
	for i := range calls {
		calls[i] = strings.TrimPrefix(calls[i], "module.")
	}
	key := strings.Join(calls, ".")
	module, isKnown := c.modules[key]
	if !isKnown {
		module = c.readModule(key)
		c.modules[key] = module
	}
	return module.isUnread || module.blocks[blocks[len(calls)]]
}

func (c code) readModule(key string) generators {
	files, err := c.read(key)
	module := generators{blocks: map[string]bool{}, isUnread: err != nil || len(files) == 0}
	for name, text := range files {
		if !bytes.Contains(text, []byte(inlineBlock)) {
			continue
		}
		parsed, problems := hclsyntax.ParseConfig(text, name, hcl.InitialPos)
		body, isBody := parsed.Body.(*hclsyntax.Body)
		if problems.HasErrors() || !isBody { // as a file in JSON has
			return generators{isUnread: true}
		}
		for _, block := range body.Blocks {
			if block.Type == "resource" && generatesInlinePolicies(block) {
				module.blocks[strings.Join(block.Labels, ".")] = true
			}
		}
	}
	return module
}

func generatesInlinePolicies(resource *hclsyntax.Block) bool {
	for _, block := range resource.Body.Blocks {
		if block.Type == "dynamic" && len(block.Labels) == 1 && block.Labels[0] == inlineBlock {
			return true
		}
	}
	return false
}
