package policy

import (
	"errors"
	"fmt"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/tfwarden/tfwarden/internal/prose"
)

// readModules parses every policy file once, however many paths lead to it.
func readModules(s Source) (map[string]*ast.Module, error) {
	if len(s.Paths) == 0 {
		return nil, errors.New("no policy is given. Set `policy` to a Rego file or folder")
	}
	modules := map[string]*ast.Module{}
	seen := map[string]bool{}
	for _, path := range s.Paths {
		files, err := findFiles(s.Dir, path, "policy", ".rego")
		if err != nil {
			return nil, err
		}
		for _, f := range files {
			if seen[f.real] {
				continue
			}
			seen[f.real] = true
			module, err := parse(f)
			if err != nil {
				return nil, err
			}
			modules[f.name] = module
		}
	}
	return modules, nil
}

// parse reads a file in the newest syntax that it is valid in.
func parse(f file) (*ast.Module, error) {
	// The parser leaves some of v1's rules, such as its ban on old built-ins, to the compiler.
	if module, err := parseAs(f, ast.RegoV1); err == nil && len(ast.CheckRegoV1(module)) == 0 {
		return module, nil
	}
	module, err := parseAs(f, ast.RegoV0, "contains", "every", "if", "in")
	if err == nil {
		return module, nil
	}
	module, plainErr := parseAs(f, ast.RegoV0)
	if plainErr == nil && !slices.ContainsFunc(module.Rules, isMisreadKeyword) {
		return module, nil
	}
	// The syntax that got further is the one that the file is written in.
	if firstRow(plainErr) > firstRow(err) {
		err = plainErr
	}
	return nil, fmt.Errorf("the policy %s has a syntax error: %s. Correct the file", prose.Code(f.name), describeProblems(err))
}

func parseAs(f file, version ast.RegoVersion, keywords ...string) (*ast.Module, error) {
	options := ast.ParserOptions{RegoVersion: version, FutureKeywords: keywords, ProcessAnnotation: true}
	return ast.ParseModuleWithOpts(f.name, string(f.content), options)
}

// isMisreadKeyword reports whether v0 took a keyword of v1 for the name of a rule.
func isMisreadKeyword(rule *ast.Rule) bool {
	name := ruleName(rule)
	if name == "contains" {
		return len(rule.Head.Args) == 0 // v0 policies often define a function of this name
	}
	return name == "if"
}

func firstRow(err error) int {
	if list := problems(err); len(list) > 0 && list[0].Location != nil {
		return list[0].Location.Row
	}
	return 0
}
