package policy

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/suggest"
)

// checkName matches the names of the rules that conftest evaluates: kind, then suffix.
var checkName = regexp.MustCompile(`^(deny|violation|warn)((?:_[a-zA-Z0-9]+)*)$`)

// misspeltMain matches main with its letters in another case or order, or one of them dropped or doubled.
var misspeltMain = regexp.MustCompile(`(?i)^(m+a+i+n+s?|amin|mian|mani|ain|min|man|mai)$`)

// entrypoint is a rule that is asked for its value.
type entrypoint struct {
	name     string // such as main.deny_public
	ref      ast.Ref
	location *ast.Location
	function bool
}

// check is a deny, violation or warn rule.
type check struct {
	entrypoint
	deny   bool
	suffix string // what an exception calls it
}

// namespace is a package, over all its files.
type namespace struct {
	checks    []check
	exception *entrypoint
}

func (n *namespace) entrypoints() []entrypoint {
	var entrypoints []entrypoint
	for _, c := range n.checks {
		entrypoints = append(entrypoints, c.entrypoint)
	}
	if n.exception != nil {
		entrypoints = append(entrypoints, *n.exception)
	}
	return entrypoints
}

func (n *namespace) add(name string, module *ast.Module) {
	for _, rule := range module.Rules {
		short := ruleName(rule)
		e := entrypoint{
			name:     name + "." + short,
			ref:      module.Package.Path.Append(ast.StringTerm(short)),
			location: rule.Location,
			function: len(rule.Head.Args) > 0,
		}
		match := checkName.FindStringSubmatch(short)
		switch {
		case short == "exception" && n.exception == nil:
			n.exception = &e
		case match != nil && !slices.ContainsFunc(n.checks, func(c check) bool { return c.name == e.name }):
			n.checks = append(n.checks, check{entrypoint: e, deny: match[1] != "warn", suffix: strings.TrimPrefix(match[2], "_")})
		}
	}
}

func ruleName(rule *ast.Rule) string { return rule.Head.Ref()[0].String() }

// selectNamespaces returns the wanted packages. Each has a check.
func selectNamespaces(modules map[string]*ast.Module, wanted []string) ([]namespace, error) {
	all := groupByPackage(modules)
	if len(wanted) == 0 {
		wanted = []string{"main"}
	}
	if err := checkWanted(all, wanted); err != nil {
		return nil, err
	}
	var selected []namespace
	for _, name := range slices.Sorted(maps.Keys(all)) {
		switch checks := all[name].checks; {
		case len(checks) == 0:
			continue
		case slices.Contains(wanted, "*") || slices.Contains(wanted, name):
			selected = append(selected, *all[name])
		case slices.Contains(wanted, "main") && misspeltMain.MatchString(name):
			return nil, fmt.Errorf("the rule %s%s would never run, and its package looks like a misspelt `main`. "+
				"Correct the `package` line, or add %s to `policy-namespace`",
				prose.Code(checks[0].name), atLocation(checks[0].location), prose.Code(name))
		}
	}
	if len(selected) == 0 {
		return nil, errNoChecks("no policy package has a")
	}
	return selected, nil
}

func groupByPackage(modules map[string]*ast.Module) map[string]*namespace {
	all := map[string]*namespace{}
	for _, path := range slices.Sorted(maps.Keys(modules)) {
		name := strings.TrimPrefix(modules[path].Package.Path.String(), "data.")
		if all[name] == nil {
			all[name] = &namespace{}
		}
		all[name].add(name, modules[path])
	}
	return all
}

// checkWanted refuses a wanted package that is missing or has no check.
func checkWanted(all map[string]*namespace, wanted []string) error {
	for _, name := range wanted {
		switch {
		case name == "*":
			continue
		case all[name] == nil:
			names := slices.Sorted(maps.Keys(all))
			return fmt.Errorf("no policy is in the package %s; the policies are in %s. "+
				"Correct the `package` line, or set `policy-namespace`%s",
				prose.Code(name), prose.Codes(names, 20), didYouMean(name, names))
		case len(all[name].checks) == 0:
			return errNoChecks("the policy package " + prose.Code(name) + " has no")
		}
	}
	return nil
}

func errNoChecks(subject string) error {
	return fmt.Errorf("%s `deny`, `violation` or `warn` rule, so every plan would pass. "+
		"Add one, or correct `policy` and `policy-namespace`", subject)
}

func didYouMean(wrong string, known []string) string {
	if sentence := suggest.Sentence(wrong, known); sentence != "" {
		return "." + sentence
	}
	return ""
}
