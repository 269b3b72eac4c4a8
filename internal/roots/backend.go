package roots

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwarden/tfwarden/internal/hclfile"
	"github.com/tfwarden/tfwarden/internal/unit"
)

// Backend is a root's backend as its files and its settings declare it.
type Backend struct {
	Type     string               // "" if it declares none
	Settings map[string]cty.Value // a nested block is an object. They may hold credentials.

	UsesVariables bool
	// Inexact says that a setting could not be evaluated. It then holds its source
	// and the values that it refers to, which can be compared but not used.
	Inexact bool
}

// Backend reads a root's backend. Of the vars for one name, the last counts.
func (e Evaluator) Backend(root Root, vars []Var) Backend {
	module := e.tree.Module(root.Path)
	backend := Backend{Type: module.Backend, Settings: map[string]cty.Value{}}
	if module.Unit != nil {
		backend = e.unitBackend(module)
	} else if block, source := e.backendBlock(module.BackendFile); block != nil {
		reader := settingsReader{source: source, scope: func() *hcl.EvalContext { return e.scope(root, vars) }}
		backend.Settings = reader.read(block.Body)
		backend.UsesVariables = reader.usedScope
		backend.Inexact = reader.inexact
	}
	for _, item := range root.BackendConfig {
		if name, text, isSetting := strings.Cut(item, "="); isSetting {
			backend.Settings[strings.TrimSpace(name)] = cty.StringVal(text)
			continue
		}
		for name, value := range e.assignmentsIn(root.fromTop(item)) {
			backend.Settings[name] = value
		}
	}
	return backend
}

func (e Evaluator) backendBlock(file string) (*hcl.Block, []byte) {
	body, source := e.tree.parseFile(file)
	return backendIn(body), source
}

// Each starts with a literal, which makes its search many times faster than that of one for both.
var (
	backendStart = regexp.MustCompile(`backend\s*"?\w+"?\s*\{`)
	cloudStart   = regexp.MustCompile(`cloud\s*\{`)
)

// generatedBackend returns the backend block among a unit's generated code, with that code and the file that generates it.
func generatedBackend(u *unit.Unit) (block *hcl.Block, source []byte, file string) {
	for _, generated := range slices.Backward(u.Generated) {
		if !backendStart.MatchString(generated.Contents) && !cloudStart.MatchString(generated.Contents) {
			continue // most generate a provider, and parsing takes time
		}
		body, _ := hclfile.Parse("", []byte(generated.Contents))
		if found := backendIn(body); found != nil {
			return found, []byte(generated.Contents), generated.File
		}
	}
	return nil, nil, ""
}

// readLiterally reads the settings in a block or a file, with a stand-in for any that refers to something.
func readLiterally(body hcl.Body, source []byte) Backend {
	reader := settingsReader{source: source, scope: func() *hcl.EvalContext { return nil }}
	settings := reader.read(body)
	return Backend{Settings: settings, Inexact: reader.inexact}
}

func backendIn(body hcl.Body) *hcl.Block {
	if body == nil {
		return nil
	}
	content, _, _ := body.PartialContent(fileSchema)
	for _, settings := range content.Blocks.OfType("terraform") {
		inner, _, _ := settings.Body.PartialContent(terraformSchema)
		for _, block := range inner.Blocks {
			if block.Type != "required_providers" {
				return block
			}
		}
	}
	return nil
}

// assignmentsIn reads a var file or a backend file.
func (e Evaluator) assignmentsIn(file string) map[string]cty.Value {
	body, source := e.tree.parseFile(file)
	if body == nil {
		return nil
	}
	return readLiterally(body, source).Settings
}

type settingsReader struct {
	source []byte
	scope  func() *hcl.EvalContext

	usedScope bool
	inexact   bool
}

func (r *settingsReader) read(body hcl.Body) map[string]cty.Value {
	settings := map[string]cty.Value{}
	attributes, _ := body.JustAttributes() // it complains of nested blocks, and still has the attributes
	for name, attribute := range attributes {
		settings[name] = r.evaluate(attribute.Expr)
	}
	if native, ok := body.(*hclsyntax.Body); ok {
		for _, block := range native.Blocks {
			settings[block.Type] = cty.ObjectVal(r.read(block.Body))
		}
	}
	return settings
}

func (r *settingsReader) evaluate(expression hcl.Expression) cty.Value {
	var scope *hcl.EvalContext
	if len(expression.Variables()) > 0 {
		scope = r.scope()
		r.usedScope = true
	}
	value, diagnostics := expression.Value(scope)
	if !diagnostics.HasErrors() && value.IsWhollyKnown() && !dependsOnStandIn(value) {
		return value
	}
	r.inexact = true
	return standIn(expression, r.source, scope)
}

// standInMark starts the text that stands for a value which needs more than we can evaluate, such as a function.
const standInMark = "\x00"

func standIn(expression hcl.Expression, source []byte, scope *hcl.EvalContext) cty.Value {
	text := standInMark + string(expression.Range().SliceBytes(source))
	for _, reference := range expression.Variables() {
		if scope == nil {
			break
		}
		value, _ := reference.TraverseAbs(scope) // unknown on both sides of a comparison, if it fails
		text += " " + value.GoString()
	}
	return cty.StringVal(text)
}

func dependsOnStandIn(value cty.Value) bool { return strings.Contains(stringOf(value), standInMark) }

// unitBackend lays remote_state over the backend block that is generated, or else over that of the code.
func (e Evaluator) unitBackend(m *Module) Backend {
	block, source, _ := generatedBackend(m.Unit)
	if block == nil {
		block, source = e.backendBlock(m.codeBackendFile)
	}
	backend := Backend{Settings: map[string]cty.Value{}}
	if block != nil && backendType(block) == m.Backend {
		backend = readLiterally(block.Body, source)
	}
	backend.Type = m.Backend
	maps.Copy(backend.Settings, m.Unit.RemoteState.Config)
	for name, setting := range backend.Settings {
		if strings.Contains(setting.GoString(), unit.StandIn) {
			backend.Settings[name] = cty.StringVal(standInMark + setting.GoString())
			backend.Inexact = true
		}
	}
	backend.UsesVariables = backend.Inexact
	return backend
}
