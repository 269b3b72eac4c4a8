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
	declared := func(name string) bool {
		return slices.ContainsFunc(m.Variables, func(v Variable) bool { return v.Name == name && (v.Sensitive || v.Ephemeral) })
	}
	add := func(v cty.Value) {
		if v.IsNull() || !v.IsWhollyKnown() {
			return
		}
		if data, err := ctyjson.Marshal(v, v.Type()); err == nil {
			if parsed, err := value.Parse(data); err == nil {
				found = append(found, *parsed)
			}
		}
	}
	for _, text := range m.Sensitive {
		add(cty.StringVal(text))
	}
	for _, v := range m.Variables {
		if declared(v.Name) {
			add(v.Default)
		}
	}
	for _, pair := range given.Pairs {
		if name, text, _ := strings.Cut(pair, "="); declared(name) || secret.Named(name) {
			add(cty.StringVal(text))
			if body, ok := parse("", []byte("v = "+text)); ok && strings.ContainsAny(text, "[{") {
				add(constant(body, "v"))
			}
		}
	}
	for name, data := range given.Files {
		body, _ := parse(name, data)
		if body == nil {
			continue
		}
		attributes, _ := body.JustAttributes()
		for name, attribute := range attributes {
			if declared(name) || secret.Named(name) {
				add(evaluate(attribute))
			}
		}
	}
	return found
}
