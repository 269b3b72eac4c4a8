package gate

import (
	"context"

	"github.com/tfwarden/tfwarden/internal/policy"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// Policy is the check of the Rego policies.
type Policy struct{ Engine *policy.Engine }

// Stage implements Check.
func (Policy) Stage() Stage { return AfterPlan }

// Run implements Check.
func (p Policy) Run(ctx context.Context, subject Subject) (Findings, error) {
	outcome, err := p.Engine.Evaluate(ctx, subject.PlanJSON)
	if err != nil {
		return Findings{}, err
	}
	sources := map[string]result.Source{}
	for i := range subject.Changes {
		sources[subject.Changes[i].Address] = subject.Changes[i].Source
	}
	var findings Findings
	for _, f := range outcome.Findings {
		violation := result.Violation{Deny: f.Deny, Rule: f.Rule, Address: f.Address, Message: f.Message, Source: sources[f.Address]}
		findings.Violations = append(findings.Violations, violation)
	}
	if len(outcome.Excepted) > 0 {
		findings.Notes = []string{"Policy rules skipped by an `exception`: " + prose.Codes(outcome.Excepted, 20) + "."}
	}
	return findings, nil
}
