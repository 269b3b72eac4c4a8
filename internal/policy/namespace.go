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

// slipOfMain matches main with its letters in another case or order, or one of them dropped or doubled.
var slipOfMain = regexp.MustCompile(`(?i)^(m+a+i+n+s?|amin|mian|mani|ain|min|man|mai)$`)

// entry is a rule that is asked for its value.
type entry struct {
	name     string // such as main.deny_public
	ref      ast.Ref
	location *ast.Location
	function bool
}

// check is a deny, violation or warn rule.
type check struct {
	entry
	deny   bool
	suffix string // what an exception calls it
}

// namespace is a package, over all its files.
type namespace struct {
	checks    []check
	exception *entry
}

func (n *namespace) entries() []entry {
	var entries []entry
	for _, c := range n.checks {
		entries = append(entries, c.entry)
	}
	if n.exception != nil {
		entries = append(entries, *n.exception)
	}
	return entries
}

func (n *namespace) add(name string, module *ast.Module) {
	for _, rule := range module.Rules {
		short := ruleName(rule)
		e := entry{name + "." + short, module.Package.Path.Append(ast.StringTerm(short)), rule.Location, len(rule.Head.Args) > 0}
		match := checkName.FindStringSubmatch(short)
		switch {
		case short == "exception" && n.exception == nil:
			n.exception = &e
		case match != nil && !slices.ContainsFunc(n.checks, func(c check) bool { return c.name == e.name }):
			n.checks = append(n.checks, check{e, match[1] != "warn", strings.TrimPrefix(match[2], "_")})
		}
	}
}

func ruleName(rule *ast.Rule) string { return rule.Head.Ref()[0].String() }

// selectNamespaces returns the wanted packages. Each has a check.
func selectNamespaces(modules map[string]*ast.Module, wanted []string) ([]namespace, error) {
	all := map[string]*namespace{}
	for _, path := range slices.Sorted(maps.Keys(modules)) {
		name := strings.TrimPrefix(modules[path].Package.Path.String(), "data.")
		if all[name] == nil {
			all[name] = &namespace{}
		}
		all[name].add(name, modules[path])
	}
	names := slices.Sorted(maps.Keys(all))
	if len(wanted) == 0 {
		wanted = []string{"main"}
	}
	for _, name := range wanted {
		switch {
		case name == "*":
		case all[name] == nil:
			return nil, fmt.Errorf("no policy is in the package %s; the policies are in %s. Correct the `package` line, or set `policy-namespace`%s",
				prose.Code(name), prose.Codes(names, 20), question(name, names))
		case len(all[name].checks) == 0:
			return nil, errNoChecks("the policy package " + prose.Code(name) + " has no")
		}
	}
	var selected []namespace
	for _, name := range names {
		switch checks := all[name].checks; {
		case len(checks) == 0:
		case slices.Contains(wanted, "*") || slices.Contains(wanted, name):
			selected = append(selected, *all[name])
		case slices.Contains(wanted, "main") && slipOfMain.MatchString(name):
			return nil, fmt.Errorf("the rule %s%s would never run, and its package looks like a misspelt `main`. Correct the `package` line, or add %s to `policy-namespace`",
				prose.Code(checks[0].name), at(checks[0].location), prose.Code(name))
		}
	}
	if len(selected) == 0 {
		return nil, errNoChecks("no policy package has a")
	}
	return selected, nil
}

func errNoChecks(subject string) error {
	return fmt.Errorf("%s `deny`, `violation` or `warn` rule, so every plan would pass. Add one, or correct `policy` and `policy-namespace`", subject)
}

func question(wrong string, known []string) string {
	if sentence := suggest.Sentence(wrong, known); sentence != "" {
		return "." + sentence
	}
	return ""
}
