// Package policy judges a plan with Rego policies that follow conftest's conventions.
package policy

import (
	"cmp"
	"context"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage"
)

const defaultTimeout = 60 * time.Second

// Source says where the policies are and which of them count.
type Source struct {
	Dir        string        // absolute; relative paths resolve against it
	Paths      []string      // Rego files, or folders of them
	Data       []string      // JSON and YAML files, or folders of them
	Namespaces []string      // packages; "*" for all; none for main
	Timeout    time.Duration // for one evaluation; 0 for 60 s
}

// Finding is one result of a rule. Its texts come from the policy and may hold secrets.
type Finding struct {
	Deny    bool   // from a deny or violation rule, as opposed to a warn rule
	Rule    string // such as main.deny_public
	Message string
	Address string // "" unless the policy gives one
}

// Outcome is what the policies say about a plan.
type Outcome struct {
	Findings []Finding // sorted, denials first
	Excepted []string  // rules skipped by an exception
}

// Engine holds compiled policies. It is safe for concurrent use.
type Engine struct {
	compiler   *ast.Compiler
	store      storage.Store
	namespaces []namespace
	fields     fields
	timeout    time.Duration
}

// Load reads and compiles policies. Policies that could judge nothing are an error.
func Load(ctx context.Context, s Source) (*Engine, error) {
	modules, err := readModules(s)
	if err != nil {
		return nil, err
	}
	store, err := readData(s)
	if err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	compiler, err := compile(modules)
	if err != nil {
		return nil, err
	}
	namespaces, err := selectNamespaces(modules, s.Namespaces)
	if err != nil {
		return nil, err
	}
	fields, err := inspect(compiler, namespaces)
	if err != nil {
		return nil, err
	}
	return &Engine{
		compiler:   compiler,
		store:      store,
		namespaces: namespaces,
		fields:     fields,
		timeout:    cmp.Or(s.Timeout, defaultTimeout),
	}, nil
}
