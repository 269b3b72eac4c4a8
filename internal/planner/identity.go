package planner

import (
	"context"

	"github.com/tfwarden/tfwarden/internal/cloudid"
	"github.com/tfwarden/tfwarden/internal/env"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// checkIdentity holds the job's credentials to the root's expect-identity. It
// returns the identities that it learnt, a wrong one included.
func checkIdentity(ctx context.Context, d *WorkingDir) ([]string, error) {
	expected, err := cloudid.Parse(d.root.ExpectIdentity)
	if err != nil {
		return nil, err
	}
	return expected.Check(func(cloud cloudid.Cloud) (string, error) {
		if cloud == cloudid.Google {
			return cloudid.GoogleProject(d.path, env.Getter(d.options.Environ))
		}
		return d.awsAccount.Get(func() (string, error) {
			d.log.Debugf("AWS: GetCallerIdentity")
			return cloudid.AWSAccount(ctx, d.options.Dir.Path, d.options.Environ)
		})
	})
}

// WithoutTool is the InitResult of a root whose plan is given as JSON.
func WithoutTool(root roots.Root) (InitResult, error) {
	expected, err := cloudid.Parse(root.ExpectIdentity)
	if err != nil || len(expected) == 0 {
		return InitResult{}, result.WithReason(result.ReasonInput, err)
	}
	const unchecked = "`expect-identity` was not checked: `plan-json` does not say whose credentials made the plan."
	return InitResult{Warnings: []string{unchecked}}, nil
}
