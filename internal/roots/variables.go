package roots

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/value"
)

// Assignments are the values given to a root's variables and backend.
type Assignments struct {
	Pairs []string          // name=value
	Files map[string][]byte // var files and backend files, by name
}

// IsAutoVarFile reports whether the tools load a file of this name unasked.
func IsAutoVarFile(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	return name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars")
}

// Secrets returns the values of the variables that are sensitive, ephemeral or
// named like a secret. A plan cannot say: one that fails has no JSON, and none
// has the ephemeral values. Yet errors quote them.
func (m *Module) Secrets(given Assignments) []value.Value {
	var found []value.Value
	for _, text := range m.Sensitive {
		found = appendKnown(found, cty.StringVal(text))
	}
	for _, v := range m.Variables {
		if m.declaresSecret(v.Name) {
			found = appendKnown(found, v.Default)
		}
	}
	for _, pair := range given.Pairs {
		name, text, _ := strings.Cut(pair, "=")
		if !m.isSecret(name) {
			continue
		}
		found = appendKnown(found, cty.StringVal(text))
		if body, ok := parse("", []byte("v = "+text)); ok && strings.ContainsAny(text, "[{") {
			found = appendKnown(found, constant(body, "v"))
		}
	}
	for file, data := range given.Files {
		body, _ := parse(file, data)
		if body == nil {
			continue
		}
		attributes, _ := body.JustAttributes()
		for name, attribute := range attributes {
			if m.isSecret(name) {
				found = appendKnown(found, evaluate(attribute))
			}
		}
	}
	return found
}

func (m *Module) isSecret(name string) bool { return m.declaresSecret(name) || secret.Named(name) }

func (m *Module) declaresSecret(name string) bool {
	return slices.ContainsFunc(m.Variables, func(v Variable) bool { return v.Name == name && (v.Sensitive || v.Ephemeral) })
}

// appendKnown adds v as a plan would spell it, unless it is null or not wholly known.
func appendKnown(values []value.Value, v cty.Value) []value.Value {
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
	return append(values, *parsed)
}
