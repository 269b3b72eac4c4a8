package roots

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfwarden/tfwarden/internal/hclfile"
	"github.com/tfwarden/tfwarden/internal/value"
)

// Given is what a root's variables and backend are given.
type Given struct {
	Pairs []string          // name=value
	Files map[string][]byte // var files and backend files, by name
	// Encryption is the text of TF_ENCRYPTION.
	Encryption string
}

// Values is what can be known of a root's values without the tool. Each has its variable's name as Key.
// A plan cannot say: one that fails has no JSON, and none has the ephemeral values. Yet errors quote them.
type Values struct {
	Sensitive []value.Value // or ephemeral
	Others    []value.Value
	// Incomplete says that a file does not parse, and may hold further secrets.
	Incomplete bool

	conditionals []conditional
}

// IsAutoVarFile reports whether the tools load a file of this name unasked.
func IsAutoVarFile(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	return name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars")
}

// Values reads the root in dir, its local modules and what it is given.
func (e Evaluator) Values(dir string, given Given) Values {
	var values Values
	for _, called := range e.tree.Closure(dir) {
		values.addLiterals(e.tree.Module(called))
	}
	secrets := secretVariables{declared: e.tree.Module(dir).secretNames(), passphrases: e.passphraseVariables(dir, given.Encryption)}
	for _, pair := range given.Pairs {
		name, text, _ := strings.Cut(pair, "=")
		values.add(secrets, name, cty.StringVal(text))
		if body, ok := hclfile.Parse("", []byte("v = "+text)); ok && strings.ContainsAny(text, "[{") {
			parsed := constant(body, "v")
			values.add(secrets, name, parsed)
			values.noteConditional(name, parsed, name+" = "+text)
		}
	}
	for file, data := range given.Files {
		body, whole := hclfile.Parse(file, data)
		values.Incomplete = values.Incomplete || !whole
		if body == nil {
			continue
		}
		attributes, _ := body.JustAttributes()
		for name, attribute := range attributes {
			parsed := evaluate(attribute)
			values.add(secrets, name, parsed)
			values.noteConditional(name, parsed, string(attribute.Range.SliceBytes(data)))
		}
	}
	return values
}

func (v *Values) addLiterals(m *Module) {
	for _, text := range m.Sensitive {
		v.Sensitive = appendKnown(v.Sensitive, "", cty.StringVal(text))
	}
	for _, variable := range slices.Concat(m.Variables, m.shadowed) {
		if variable.Sensitive || variable.Ephemeral {
			v.Sensitive = appendKnown(v.Sensitive, variable.Name, variable.Default)
		}
	}
}

// secretVariables are those of a root whose values must not be shown.
type secretVariables struct {
	declared    []string
	passphrases []string // only as strings: an object has other settings too
}

func (m *Module) secretNames() []string {
	var names []string
	for _, variable := range slices.Concat(m.Variables, m.shadowed) {
		if variable.Sensitive || variable.Ephemeral {
			names = append(names, variable.Name)
		}
	}
	return names
}

func (v *Values) add(secrets secretVariables, name string, given cty.Value) {
	isPassphrase := slices.Contains(secrets.passphrases, name) && given.Type() == cty.String
	if isPassphrase || slices.Contains(secrets.declared, name) {
		v.Sensitive = appendKnown(v.Sensitive, name, given)
	} else {
		v.Others = appendKnown(v.Others, name, given)
	}
}

// appendKnown adds v as a plan would spell it, unless it is null or not wholly known.
func appendKnown(values []value.Value, name string, v cty.Value) []value.Value {
	if v.IsNull() || !v.IsWhollyKnown() {
		return values
	}
	data, err := ctyjson.Marshal(v, v.Type())
	if err != nil {
		return values
	}
	parsed, err := value.Parse(data)
	if err != nil {
		return values
	}
	parsed.Key = name
	return append(values, *parsed)
}
