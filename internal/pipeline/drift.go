package pipeline

import (
	"context"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/drift"
)

func (s *session) drift(ctx context.Context) error {
	return s.eachRoot(ctx, (*job).checkDrift)
}

func (j *job) checkDrift(context.Context) error {
	j.describer().Plan(j.plan, j.out)
	j.out.Drift = drift.Check(j.plan, j.driftRules(), j.describer())
	return nil
}

func (j *job) driftRules() drift.Rules {
	rules := drift.Rules{RefreshOnly: j.RefreshOnly}
	for _, entry := range j.config.Drift.Ignore {
		if entry.Root == "" || config.RootName(entry.Root) == config.RootName(j.root.Name) {
			ignore := drift.Ignore{Address: entry.Address}
			for _, attribute := range entry.Attributes {
				ignore.Attributes = append(ignore.Attributes, attribute.Path)
			}
			rules.Ignore = append(rules.Ignore, ignore)
		}
	}
	return rules
}
