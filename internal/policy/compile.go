package policy

import (
	"fmt"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/types"
)

const (
	reachesNetwork = "it reaches the network. Fetch the data in an earlier step and pass it as `policy-data`"
	followsRefs    = "a schema's `$ref` can reach the network and files. Check the fields in Rego instead"
	readsFiles     = "it reads files. Pass the data as `policy-data`"
)

// refusedBuiltins gives, for each built-in that no evaluated rule may use, the reason and the remedy.
var refusedBuiltins = map[string]string{
	"http.send":                   reachesNetwork,
	"net.lookup_ip_addr":          reachesNetwork,
	"json.match_schema":           followsRefs,
	"json.verify_schema":          followsRefs,
	"opa.runtime":                 "it exposes the environment. Pass the values as `policy-data`",
	"parse_config":                "only conftest has it. Use `json.unmarshal` or `yaml.unmarshal`",
	"parse_config_file":           readsFiles,
	"parse_combined_config_files": readsFiles,
}

// conftestBuiltins are declared, never defined, so that a policy's unit tests compile.
var conftestBuiltins = []*ast.Builtin{
	{Name: "parse_config", Decl: types.NewFunction(types.Args(types.S, types.S), types.A)},
	{Name: "parse_config_file", Decl: types.NewFunction(types.Args(types.S), types.A)},
	{Name: "parse_combined_config_files", Decl: types.NewFunction(types.Args(types.A), types.A)},
}

// compile erases calls of print, and does not load the schemas that annotations name.
func compile(modules map[string]*ast.Module) (*ast.Compiler, error) {
	capabilities := ast.CapabilitiesForThisVersion()
	capabilities.Builtins = append(capabilities.Builtins, conftestBuiltins...)
	capabilities.AllowNet = []string{} // nil would allow every host
	compiler := ast.NewCompiler().
		WithCapabilities(capabilities).
		WithEnablePrintStatements(false).
		WithUseTypeCheckAnnotations(false)
	compiler.Compile(modules)
	if compiler.Failed() {
		return nil, fmt.Errorf("the policies do not compile: %s. Correct them, and list any library that they need in `policy`",
			describeProblems(compiler.Errors))
	}
	return compiler, nil
}
