package access

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
)

// vaultPolicy is a policy document, which is in HCL or JSON.
type vaultPolicy struct {
	source     term
	isReadable bool
	rules      map[vaultPath]vaultRule
	patterns   []vaultPath // those of the rules that have wildcards
	index      *vaultIndex // of the patterns
}

// vaultConstraints limit the requests that a rule allows.
var vaultConstraints = []string{"allowed_parameters", "denied_parameters", "required_parameters", "max_wrapping_ttl", "min_wrapping_ttl"}

// vaultShorthands are the capabilities that the older attribute policy stands for.
var vaultShorthands = map[string]string{
	"deny":  "deny",
	"read":  "read list",
	"write": "create read update delete list",
	"sudo":  "create read update delete list sudo",
}

func readVaultPolicy(resource place) *vaultPolicy {
	p := &vaultPolicy{rules: map[vaultPath]vaultRule{}}
	for _, source := range resource.terms("policy") {
		p.source = source
	}
	blocks, isReadable := pathBlocks(p.source.text)
	p.isReadable = isReadable
	for _, block := range blocks {
		path := vaultPath(strings.TrimPrefix(block.Labels[0], "/"))
		rule, isReadable := p.rules[path].with(block.Body)
		p.rules[path] = rule
		p.isReadable = p.isReadable && isReadable
	}
	p.patterns = filter(slices.Collect(maps.Keys(p.rules)), vaultPath.isPattern)
	p.index = newVaultIndex(p.patterns)
	return p
}

func pathBlocks(source string) (blocks hcl.Blocks, isReadable bool) {
	var file *hcl.File
	var problems hcl.Diagnostics
	if strings.HasPrefix(strings.TrimSpace(source), "{") {
		file, problems = hcljson.Parse([]byte(source), "")
	} else {
		file, problems = hclsyntax.ParseConfig([]byte(source), "", hcl.InitialPos)
	}
	if problems.HasErrors() {
		return nil, false
	}
	content, problems := file.Body.Content(&hcl.BodySchema{
		Attributes: []hcl.AttributeSchema{{Name: "name"}},
		Blocks:     []hcl.BlockHeaderSchema{{Type: "path", LabelNames: []string{"pattern"}}},
	})
	return content.Blocks, !problems.HasErrors()
}

// with adds a block to what the others for the same path say.
func (r vaultRule) with(block hcl.Body) (merged vaultRule, isReadable bool) {
	var schema hcl.BodySchema
	for _, name := range slices.Concat(vaultConstraints, []string{"capabilities", "policy"}) {
		schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: name})
	}
	content, _, problems := block.PartialContent(&schema)
	isReadable = !problems.HasErrors()
	for name, attribute := range content.Attributes {
		if slices.Contains(vaultConstraints, name) {
			r.constraints = append(r.constraints, name)
			continue
		}
		words, areWords := stringsOf(attribute.Expr)
		isReadable = isReadable && areWords
		if name == "policy" && len(words) == 1 {
			words = strings.Fields(vaultShorthands[words[0]])
		}
		r.capabilities = append(r.capabilities, words...)
	}
	r.denies = r.denies || slices.Contains(r.capabilities, "deny")
	if r.denies {
		return vaultRule{denies: true}, isReadable
	}
	r.capabilities = slices.Compact(slices.Sorted(slices.Values(r.capabilities)))
	r.constraints = slices.Compact(slices.Sorted(slices.Values(r.constraints)))
	return r, isReadable
}

// stringsOf takes a string or a list of them.
func stringsOf(expression hcl.Expression) (texts []string, areStrings bool) {
	elements, notAList := hcl.ExprList(expression)
	if notAList.HasErrors() {
		elements = []hcl.Expression{expression}
	}
	for _, element := range elements {
		v, problems := element.Value(nil)
		if problems.HasErrors() || v.IsNull() || !v.IsKnown() || v.Type() != cty.String {
			return nil, false
		}
		texts = append(texts, v.AsString())
	}
	return texts, true
}
