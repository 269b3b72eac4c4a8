package roots

import (
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

var (
	fileSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "terraform"},
		{Type: "module", LabelNames: []string{"name"}},
		{Type: "provider", LabelNames: []string{"name"}},
		{Type: "resource", LabelNames: []string{"type", "name"}},
		{Type: "data", LabelNames: []string{"type", "name"}},
		{Type: "ephemeral", LabelNames: []string{"type", "name"}},
		{Type: "check", LabelNames: []string{"name"}},
		{Type: "output", LabelNames: []string{"name"}},
		{Type: "variable", LabelNames: []string{"name"}},
	}}
	terraformSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "backend", LabelNames: []string{"type"}},
		{Type: "cloud"},
		{Type: "required_providers"},
	}}
)

func (m *Module) readBlocks(body hcl.Body, dir, name string) {
	content, _, diags := body.PartialContent(fileSchema)
	m.Broken = m.Broken || diags.HasErrors()
	for _, block := range content.Blocks {
		switch block.Type {
		case "terraform":
			m.readSettings(block.Body, path.Join(dir, name))
		case "provider", "resource", "data", "ephemeral", "check":
			m.Providers = m.Providers || !strings.HasPrefix(block.Labels[0], "terraform_")
			if block.Type == "resource" {
				m.noteBlock(strings.Join(block.Labels, "."), block, path.Join(dir, name), "")
			}
		case "module":
			called := m.readCall(block.Body, dir)
			m.noteBlock("module."+block.Labels[0], block, path.Join(dir, name), called)
		case "output":
			if isTrue(constant(block.Body, "sensitive")) {
				m.SensitiveOutputs = append(m.SensitiveOutputs, block.Labels[0])
			}
		case "variable":
			m.Variables = append(m.Variables, Variable{
				Name:      block.Labels[0],
				Sensitive: isTrue(constant(block.Body, "sensitive")),
				Ephemeral: isTrue(constant(block.Body, "ephemeral")),
				Default:   constant(block.Body, "default"),
			})
		}
	}
}

// readCall returns the directory of a local module, and else "".
func (m *Module) readCall(body hcl.Body, dir string) (called string) {
	source := constant(body, "source")
	if text := stringOf(source); strings.HasPrefix(text, "./") || strings.HasPrefix(text, "../") {
		called = path.Join(dir, text)
		m.Calls = append(m.Calls, called)
	} else {
		m.Providers = true
	}
	if !source.IsKnown() { // a source made of variables could be any directory
		m.Broken = true
	}
	return called
}

func (m *Module) readSettings(body hcl.Body, file string) {
	if constraint := stringOf(constant(body, "required_version")); constraint != "" {
		m.RequiredVersions = append(m.RequiredVersions, constraint)
	}
	content, _, _ := body.PartialContent(terraformSchema)
	for _, block := range content.Blocks {
		switch {
		case block.Type == "required_providers":
			m.Providers = true
		case IsOverride(file) || !IsOverride(m.BackendFile):
			m.Backend = backendType(block)
			m.BackendFile = file
		}
	}
}

func backendType(block *hcl.Block) string {
	if block.Type == "cloud" {
		return block.Type
	}
	return block.Labels[0]
}

// IsOverride reports whether the tools read a configuration file last, over the others.
func IsOverride(file string) bool {
	name := strings.TrimSuffix(path.Base(file), ".json")
	stem := strings.TrimSuffix(name, path.Ext(name))
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

// constant evaluates an attribute: null if it is absent, unknown if it is no constant.
func constant(body hcl.Body, name string) cty.Value {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	attribute, ok := content.Attributes[name]
	if !ok {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return evaluate(attribute)
}

func evaluate(attribute *hcl.Attribute) cty.Value {
	v, diags := attribute.Expr.Value(nil)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return v
}

func stringOf(v cty.Value) string {
	if v.IsKnown() && !v.IsNull() && v.Type() == cty.String {
		return v.AsString()
	}
	return ""
}

func isTrue(v cty.Value) bool { return v.RawEquals(cty.True) || stringOf(v) == "true" }
