package unit

import (
	"errors"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"sigs.k8s.io/yaml"
)

// pureScope has the functions that paths and backends are usually made with.
var pureScope = &hcl.EvalContext{Functions: map[string]function.Function{
	"basename":    ofText(path.Base),
	"can":         tryfunc.CanFunc,
	"chomp":       stdlib.ChompFunc,
	"coalesce":    variadic(coalesce),
	"compact":     stdlib.CompactFunc,
	"concat":      stdlib.ConcatFunc,
	"contains":    stdlib.ContainsFunc,
	"dirname":     ofText(path.Dir),
	"distinct":    stdlib.DistinctFunc,
	"element":     stdlib.ElementFunc,
	"endswith":    predicate(strings.HasSuffix),
	"flatten":     stdlib.FlattenFunc,
	"format":      stdlib.FormatFunc,
	"formatlist":  stdlib.FormatListFunc,
	"index":       variadic(index),
	"join":        stdlib.JoinFunc,
	"jsondecode":  stdlib.JSONDecodeFunc,
	"jsonencode":  stdlib.JSONEncodeFunc,
	"keys":        stdlib.KeysFunc,
	"length":      variadic(length),
	"lookup":      variadic(lookup),
	"lower":       stdlib.LowerFunc,
	"merge":       stdlib.MergeFunc,
	"pathexpand":  ofText(outsideIfHome),
	"range":       stdlib.RangeFunc,
	"regex":       stdlib.RegexFunc,
	"regexall":    stdlib.RegexAllFunc,
	"replace":     variadic(replace),
	"reverse":     stdlib.ReverseListFunc,
	"slice":       stdlib.SliceFunc,
	"sort":        stdlib.SortFunc,
	"split":       stdlib.SplitFunc,
	"startswith":  predicate(strings.HasPrefix),
	"strcontains": predicate(strings.Contains),
	"substr":      stdlib.SubstrFunc,
	"tobool":      stdlib.MakeToFunc(cty.Bool),
	"tolist":      stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
	"tomap":       stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
	"tonumber":    stdlib.MakeToFunc(cty.Number),
	"toset":       stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
	"tostring":    stdlib.MakeToFunc(cty.String),
	"trim":        stdlib.TrimFunc,
	"trimprefix":  stdlib.TrimPrefixFunc,
	"trimspace":   stdlib.TrimSpaceFunc,
	"trimsuffix":  stdlib.TrimSuffixFunc,
	"try":         try,
	"upper":       stdlib.UpperFunc,
	"values":      stdlib.ValuesFunc,
	"yamldecode":  ofKnown(yamlDecode),
	"zipmap":      stdlib.ZipmapFunc,
}}

var opaque = variadic(func([]cty.Value) (cty.Value, error) { return cty.DynamicVal, nil })

// try settles on an argument that only passes on unknown parts, where HCL's would make the whole unknown.
var try = function.New(&function.Spec{
	VarParam: &function.Parameter{Type: customdecode.ExpressionClosureType},
	Type:     function.StaticReturnType(cty.DynamicPseudoType),
	Impl: func(arguments []cty.Value, _ cty.Type) (cty.Value, error) {
		for _, argument := range arguments {
			closure := customdecode.ExpressionClosureFromVal(argument)
			v, diagnostics := closure.Value()
			switch {
			case diagnostics.HasErrors():
			case mayFail(closure.Expression, v):
				return cty.DynamicVal, nil
			default:
				return v, nil
			}
		}
		return cty.NilVal, errors.New("all have failed")
	},
})

// mayFail reports whether an expression that gave v here may fail in a run, as one that names a missing output does.
// A reference or a file's configuration that is known to be there cannot, whatever it holds.
func mayFail(expression hcl.Expression, v cty.Value) bool {
	switch e := expression.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return !v.IsKnown()
	case *hclsyntax.RelativeTraversalExpr:
		return mayFail(e.Source, v)
	case *hclsyntax.FunctionCallExpr:
		if e.Name == "read_terragrunt_config" {
			return !v.IsKnown()
		}
	}
	return !v.IsWhollyKnown()
}

// variadic makes a function that also gets unknown arguments. One that panics over them has failed.
func variadic(call func(arguments []cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: cty.DynamicPseudoType, AllowUnknown: true, AllowDynamicType: true, AllowNull: true},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func(arguments []cty.Value, _ cty.Type) (cty.Value, error) { return call(arguments) },
	})
}

// ofKnown makes a function of texts, whose result is unknown if one of them is.
func ofKnown(call func(arguments []string) (cty.Value, error)) function.Function {
	return variadic(func(arguments []cty.Value) (cty.Value, error) {
		texts := make([]string, len(arguments))
		for i, argument := range arguments {
			converted, err := convert.Convert(argument, cty.String)
			if err != nil || !converted.IsKnown() {
				return cty.DynamicVal, err
			}
			texts[i], _ = text(converted)
		}
		return call(texts)
	})
}

func ofTexts(call func(arguments []string) (string, error)) function.Function {
	return ofKnown(func(arguments []string) (cty.Value, error) {
		result, err := call(arguments)
		return cty.StringVal(result), err
	})
}

func ofText(call func(string) string) function.Function {
	return ofTexts(func(arguments []string) (string, error) { return call(arguments[0]), nil })
}

func predicate(holds func(text, part string) bool) function.Function {
	return ofKnown(func(arguments []string) (cty.Value, error) {
		return cty.BoolVal(holds(arguments[0], arguments[1])), nil
	})
}

// outsideIfHome stands for pathexpand: whatever the home folder is, no commit changes its files.
func outsideIfHome(name string) string {
	if strings.HasPrefix(name, "~") {
		return "/" + name
	}
	return name
}

func coalesce(arguments []cty.Value) (cty.Value, error) {
	for _, argument := range arguments {
		if !argument.IsNull() && !argument.RawEquals(cty.StringVal("")) {
			return argument, nil
		}
	}
	return cty.NilVal, errors.New("all are empty")
}

func index(arguments []cty.Value) (cty.Value, error) {
	if !cty.TupleVal(arguments).IsWhollyKnown() {
		return cty.DynamicVal, nil
	}
	for i, element := range elements(arguments[0]) {
		if element.RawEquals(arguments[1]) {
			return cty.NumberIntVal(int64(i)), nil
		}
	}
	return cty.NilVal, errors.New("the list lacks it")
}

func length(arguments []cty.Value) (cty.Value, error) {
	switch v := arguments[0]; {
	case !v.IsKnown():
		return cty.DynamicVal, nil
	case v.Type() == cty.String:
		return stdlib.Strlen(v)
	default:
		return v.Length(), nil
	}
}

func lookup(arguments []cty.Value) (cty.Value, error) {
	key, isKnown := text(arguments[1])
	member, has := Members(arguments[0])[key]
	switch {
	case !isKnown || !arguments[0].IsKnown():
		return cty.DynamicVal, nil
	case has:
		return member, nil
	case len(arguments) > 2:
		return arguments[2], nil
	}
	return cty.NilVal, errors.New("there is no such key")
}

func replace(arguments []cty.Value) (cty.Value, error) {
	old, _ := text(arguments[1])
	if len(old) > 1 && strings.HasPrefix(old, "/") && strings.HasSuffix(old, "/") {
		return stdlib.RegexReplace(arguments[0], cty.StringVal(old[1:len(old)-1]), arguments[2])
	}
	return stdlib.ReplaceFunc.Call(arguments)
}

func yamlDecode(arguments []string) (cty.Value, error) {
	data, err := yaml.YAMLToJSON([]byte(arguments[0]))
	if err != nil {
		return cty.NilVal, err
	}
	return stdlib.JSONDecode(cty.StringVal(string(data)))
}
