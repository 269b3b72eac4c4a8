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
	Sources []Source // where several give one variable, the later wins
	// Encryption is the text of TF_ENCRYPTION.
	Encryption string
}

// Source is either a pair or a file.
type Source struct {
	Pair string // name=value
	File string // the name of a var file or a backend file
	Data []byte // what that file holds
	// MayBeUnread says that the name may lead to another file, too.
	MayBeUnread bool
}

// Values is what can be known of a root's values without the tool. Each has its variable's name as Key.
// A plan cannot say: one that fails has no JSON, and none has the ephemeral values. Yet errors quote them.
type Values struct {
	Sensitive []value.Value // or ephemeral
	Others    []value.Value
	// Incomplete says that a file does not parse, and may hold further secrets.
	Incomplete bool
	// HasUnread says that some may be from a file that the tool does not read, and so are in no plan.
	HasUnread bool

	assignments []assignment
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
	for _, source := range given.Sources {
		values.HasUnread = values.HasUnread || source.MayBeUnread
		if source.File == "" {
			values.addPair(secrets, source.Pair)
		} else {
			values.addFile(secrets, source.File, source.Data)
		}
	}
	return values
}

// addPair takes the text both as a string and as an expression, since the variable's type decides.
func (v *Values) addPair(secrets secretVariables, pair string) {
	name, text, _ := strings.Cut(pair, "=")
	v.add(secrets, name, cty.StringVal(text))
	if !strings.ContainsAny(text, "[{") {
		return
	}
	expression := " = (\n" + text + "\n)"
	body, isExpression := hclfile.Parse("", []byte("v"+expression))
	if !isExpression {
		return
	}
	parsed := constant(body, "v")
	v.add(secrets, name, parsed)
	v.assignments = append(v.assignments, assignment{name: name, value: parsed, line: name + expression})
}

func (v *Values) addFile(secrets secretVariables, file string, data []byte) {
	body, whole := hclfile.Parse(file, data)
	v.Incomplete = v.Incomplete || !whole
	if body == nil {
		return
	}
	attributes, _ := body.JustAttributes()
	for name, attribute := range attributes {
		parsed := evaluate(attribute)
		v.add(secrets, name, parsed)
		v.assignments = append(v.assignments, assignment{name: name, value: parsed, line: string(attribute.Range.SliceBytes(data))})
	}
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
