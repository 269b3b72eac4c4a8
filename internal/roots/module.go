// Package roots reads Terraform configuration without running the tool.
package roots

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
)

// Module is what the files of one directory declare.
type Module struct {
	Files  int  // configuration files
	Broken bool // one of them cannot be read or parsed, so the rest may be incomplete
	Tofu   bool // some are OpenTofu's own

	Backend          string   // its type; "cloud" for a cloud block
	BackendFile      string   // the path of the file that declares it
	Paths            []string // of the configuration files
	Providers        bool     // it, or a module that it downloads, may need one
	RequiredVersions []string
	Calls            []string // the directories of the local modules that it calls
	Links            []string // where its symbolic links lead
	Variables        []Variable
	Sensitive        []string // the literals that it passes to sensitive()
	SensitiveOutputs []string
}

// Variable is an input variable.
type Variable struct {
	Name                 string
	Sensitive, Ephemeral bool
	Default              cty.Value
}

var sensitiveCall = regexp.MustCompile(`sensitive\(\s*"([^"\\$]+)"\s*\)`)

var extensions = []string{".tf", ".tf.json", ".tofu", ".tofu.json"}

// IsConfig reports whether the tools read a file of this name as configuration.
func IsConfig(name string) bool {
	return !strings.HasPrefix(name, ".") && slices.ContainsFunc(extensions, func(ext string) bool { return strings.HasSuffix(name, ext) })
}

// Load reads the module in dir. What is wrong with it is left for the tool to say.
func Load(fsys fs.FS, dir string) *Module {
	entries, err := fs.ReadDir(fsys, dir)
	m := &Module{Broken: err != nil}
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink != 0 {
			if target, err := fs.ReadLink(fsys, path.Join(dir, entry.Name())); err == nil {
				m.Links = append(m.Links, path.Join(dir, target))
			}
		}
		if IsConfig(entry.Name()) && !entry.IsDir() {
			m.readFile(fsys, dir, entry.Name())
		}
	}
	for _, called := range m.Calls {
		if target := followLinks(fsys, called); target != called {
			m.Calls = append(m.Calls, target)
		}
	}
	return m
}

func (m *Module) readFile(fsys fs.FS, dir, name string) {
	m.Files++
	m.Paths = append(m.Paths, path.Join(dir, name))
	if strings.Contains(name, ".tofu") {
		m.Tofu = true
	}
	data, err := fs.ReadFile(fsys, path.Join(dir, name))
	if err != nil {
		m.Broken = true
	}
	for _, call := range sensitiveCall.FindAllSubmatch(data, -1) {
		m.Sensitive = append(m.Sensitive, string(call[1]))
	}
	body, whole := parse(name, data)
	if !whole {
		m.Broken = true
	}
	if body != nil {
		m.readBlocks(body, dir, name)
	}
}

// followLinks follows the symbolic links on the way to dir.
func followLinks(fsys fs.FS, dir string) string {
	const maxLinks = 16
	at := dir
	links := 0
	for at != path.Dir(at) && links < maxLinks {
		target, err := fs.ReadLink(fsys, at)
		if err != nil || path.IsAbs(target) {
			at = path.Dir(at)
			continue
		}
		dir = path.Join(path.Dir(at), target, strings.TrimPrefix(dir, at))
		at = dir
		links++
	}
	return dir
}

// parse returns as much of a file as it can, and whether that is all.
func parse(name string, data []byte) (hcl.Body, bool) {
	var (
		file  *hcl.File
		diags hcl.Diagnostics
	)
	if strings.HasSuffix(name, ".json") {
		file, diags = hcljson.Parse(data, name)
	} else {
		file, diags = hclsyntax.ParseConfig(data, name, hcl.InitialPos)
	}
	if file == nil {
		return nil, false
	}
	return file.Body, !diags.HasErrors()
}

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
		case "module":
			m.readCall(block.Body, dir)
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

func (m *Module) readCall(body hcl.Body, dir string) {
	source := constant(body, "source")
	if text := stringOf(source); strings.HasPrefix(text, "./") || strings.HasPrefix(text, "../") {
		m.Calls = append(m.Calls, path.Join(dir, text))
	} else {
		m.Providers = true
	}
	if !source.IsKnown() { // a source made of variables could be any directory
		m.Broken = true
	}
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
	stem, _, _ := strings.Cut(path.Base(file), ".t")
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
