package roots

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// argument is an attribute, or a nested block in the shape that JSON gives it: an object, inside one for each label.
type argument struct {
	name  string
	value hclsyntax.Expression
}

// argumentsOf reads a body of either syntax alike.
func argumentsOf(body hcl.Body) []argument {
	var all []argument
	native, isNative := body.(*hclsyntax.Body)
	if !isNative {
		attributes, _ := body.JustAttributes() // what is wrong is left for the tool to say
		for name, attribute := range attributes {
			all = append(all, argument{name, fromJSON(attribute.Expr)})
		}
		return all
	}
	for name, attribute := range native.Attributes {
		all = append(all, argument{name, attribute.Expr})
	}
	for _, block := range native.Blocks {
		value := objectOf(argumentsOf(block.Body))
		for _, label := range slices.Backward(block.Labels) {
			value = objectOf([]argument{{label, value}})
		}
		all = append(all, argument{block.Type, value})
	}
	return all
}

// fromJSON returns the native expression that a JSON value stands for.
func fromJSON(expression hcl.Expression) hclsyntax.Expression {
	if elements, diagnostics := hcl.ExprList(expression); !diagnostics.HasErrors() {
		tuple := &hclsyntax.TupleConsExpr{}
		for _, element := range elements {
			tuple.Exprs = append(tuple.Exprs, fromJSON(element))
		}
		return tuple
	}
	if pairs, diagnostics := hcl.ExprMap(expression); !diagnostics.HasErrors() {
		var members []argument
		for _, pair := range pairs {
			key, _ := pair.Key.Value(nil) // without a context a string is its text
			members = append(members, argument{stringOf(key), fromJSON(pair.Value)})
		}
		return objectOf(members)
	}
	value, _ := expression.Value(nil)
	template, diagnostics := hclsyntax.ParseTemplate([]byte(stringOf(value)), "", hcl.InitialPos)
	if stringOf(value) == "" || diagnostics.HasErrors() {
		return &hclsyntax.LiteralValueExpr{Val: value}
	}
	return template
}

func objectOf(members []argument) hclsyntax.Expression {
	object := &hclsyntax.ObjectConsExpr{}
	for _, member := range members {
		key := &hclsyntax.LiteralValueExpr{Val: cty.StringVal(member.name)}
		object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: key, ValueExpr: member.value})
	}
	return object
}

// membersOf is empty for anything but an object that is written out.
func membersOf(expression hclsyntax.Expression) []argument {
	object, isObject := expression.(*hclsyntax.ObjectConsExpr)
	if !isObject {
		return nil
	}
	members := make([]argument, len(object.Items))
	for i, item := range object.Items {
		members[i] = argument{keyOf(item), item.ValueExpr}
	}
	return members
}

// keyOf is "" for a key that is computed.
func keyOf(item hclsyntax.ObjectConsItem) string {
	key, _ := item.KeyExpr.Value(nil)
	return stringOf(key)
}
