package unmanaged

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfwarden/tfwarden/internal/value"
)

// OwnSecrets returns the values that a root's query files call sensitive, which no plan has and a provider's error may repeat.
// It takes the values that the root's variables are given. Each has its variable's name as Key.
func OwnSecrets(files map[string][]byte, given []value.Value) []value.Value {
	var secrets []value.Value
	for name, text := range files {
		parsed, _ := hclsyntax.ParseConfig(text, name, hcl.InitialPos) // a file that does not parse is not run
		body, isBody := parsed.Body.(*hclsyntax.Body)
		if !isBody {
			continue
		}
		_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
			secrets = append(secrets, secretsOf(node, given)...)
			return nil
		})
	}
	return secrets
}

func secretsOf(node hclsyntax.Node, given []value.Value) []value.Value {
	if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall && call.Name == "sensitive" && len(call.Args) == 1 {
		return constantOf(call.Args[0], "")
	}
	block, isBlock := node.(*hclsyntax.Block)
	if !isBlock || !isSecretVariable(block) {
		return nil
	}
	name := block.Labels[0]
	secrets := slices.DeleteFunc(slices.Clone(given), func(v value.Value) bool { return v.Key != name })
	if fallback := block.Body.Attributes["default"]; fallback != nil {
		secrets = append(secrets, constantOf(fallback.Expr, name)...)
	}
	return secrets
}

func isSecretVariable(block *hclsyntax.Block) bool {
	isSet := func(name string) bool {
		argument := block.Body.Attributes[name]
		return argument != nil && hcl.ExprAsKeyword(argument.Expr) != "false"
	}
	return block.Type == "variable" && len(block.Labels) == 1 && (isSet("sensitive") || isSet("ephemeral"))
}

// constantOf returns nothing for an expression that needs a variable or a function.
func constantOf(expression hcl.Expression, key string) []value.Value {
	constant, problems := expression.Value(nil)
	if problems.HasErrors() || constant.IsNull() || !constant.IsWhollyKnown() {
		return nil
	}
	text, err := ctyjson.Marshal(constant, constant.Type())
	if err != nil {
		return nil
	}
	parsed := value.Checked(string(text))
	parsed.Key = key
	return []value.Value{*parsed}
}
