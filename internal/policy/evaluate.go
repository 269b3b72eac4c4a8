package policy

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// Evaluate judges the output of `show -json`. No error quotes the plan.
func (e *Engine) Evaluate(ctx context.Context, planJSON []byte) (Outcome, error) {
	limited, stop := context.WithTimeout(ctx, e.timeout)
	defer stop()
	var (
		outcome Outcome
		err     error
		done    = make(chan struct{})
	)
	// Not every built-in heeds a cancellation, so the limit must not wait for the evaluator.
	go func() {
		defer close(done)
		outcome, err = e.judge(limited, planJSON)
	}()
	select {
	case <-done:
	case <-limited.Done():
	}
	switch {
	case ctx.Err() != nil:
		return Outcome{}, fmt.Errorf("policy evaluation was stopped: %w", ctx.Err())
	case limited.Err() != nil:
		return Outcome{}, fmt.Errorf("policy evaluation ran past its limit of %g s. "+
			"Look for a rule that loops over the resources within another such loop, or split the root", e.timeout.Seconds())
	}
	return outcome, err
}

// evaluation is what the queries about one plan share.
type evaluation struct {
	*Engine
	input       *ast.Term
	transaction storage.Transaction
	cache       topdown.VirtualCache // so that a helper of many rules is computed once
	cancel      topdown.Cancel
	now         time.Time
}

func (e *Engine) judge(ctx context.Context, planJSON []byte) (Outcome, error) {
	input, err := readInput(planJSON, e.fields)
	if err != nil {
		return Outcome{}, err
	}
	transaction, err := e.store.NewTransaction(ctx)
	if err != nil {
		return Outcome{}, fmt.Errorf("read the policy data: %w", err)
	}
	defer e.store.Abort(ctx, transaction)
	run := evaluation{
		Engine:      e,
		input:       input,
		transaction: transaction,
		cache:       topdown.NewVirtualCache(),
		cancel:      topdown.NewCancel(),
		now:         time.Now(),
	}
	stopWatching := context.AfterFunc(ctx, run.cancel.Cancel)
	defer stopWatching()
	return run.outcome(ctx)
}

func (run evaluation) outcome(ctx context.Context) (Outcome, error) {
	var outcome Outcome
	for _, n := range run.namespaces {
		excepted, err := run.exceptions(ctx, n)
		if err != nil {
			return Outcome{}, err
		}
		for _, c := range n.checks {
			if excepted[c.suffix] {
				outcome.Excepted = append(outcome.Excepted, c.name)
				continue
			}
			value, err := run.value(ctx, c.entrypoint)
			if err != nil {
				return Outcome{}, err
			}
			outcome.Findings = append(outcome.Findings, c.findings(value)...)
		}
	}
	slices.Sort(outcome.Excepted)
	slices.SortFunc(outcome.Findings, compareFindings)
	return outcome, nil
}

// value returns a rule's value, which is nil if it is undefined. As in conftest,
// a built-in that rejects its arguments is undefined: policies rely on that for null.
func (run evaluation) value(ctx context.Context, rule entrypoint) (ast.Value, error) {
	const answer = ast.Var("answer")
	body := ast.NewBody(ast.Equality.Expr(ast.NewTerm(rule.ref), ast.NewTerm(answer)))
	query := topdown.NewQuery(body).
		WithCompiler(run.compiler).
		WithStore(run.store).
		WithTransaction(run.transaction).
		WithInput(run.input).
		WithVirtualCache(run.cache).
		WithCancel(run.cancel).
		WithTime(run.now)
	var value ast.Value
	err := query.Iter(ctx, func(bindings topdown.QueryResult) error {
		value = bindings[answer].Value
		return nil
	})
	if err != nil {
		return nil, runtimeError(rule.name, err)
	}
	return value, nil
}
