package pipeline

import (
	"cmp"
	"context"
	"slices"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/drift"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

func (s *session) drift(ctx context.Context) error {
	jobs, err := s.selectJobs(ctx)
	s.planAll(ctx, jobs, func(j *job) { j.step(ctx, result.ReasonPlan, j.checkDrift) })
	return err
}

func (j *job) checkDrift(context.Context) error {
	j.redactor().Plan(j.plan, j.out)
	j.out.Drift = drift.Check(j.plan, j.driftRules(), j.redactor())
	return nil
}

func (j *job) driftRules() drift.Rules {
	rules := drift.Rules{RefreshOnly: j.RefreshOnly, Place: drift.Place{
		Root: j.root.Name, ConfigName: j.configName, Apply: j.applyCommand(), Inputs: len(j.root.BackendConfig)+len(j.Vars) > 0,
	}}
	for _, entry := range j.config.Drift.Ignore {
		if entry.Root == "" || config.RootName(entry.Root) == config.RootName(j.root.Name) {
			rules.Ignore = append(rules.Ignore, entry)
		}
	}
	return rules
}

// applyCommand is how a person would apply the root from the top of the repository.
func (j *job) applyCommand() []string {
	command := []string{string(cmp.Or(j.Tool, terraform.Terraform)), "-chdir=" + j.root.Path, "apply"}
	if j.runner != nil {
		command[0] = string(j.runner.Binary.Name)
	}
	if j.root.Path == "." {
		command = slices.Delete(command, 1, 2)
	}
	if j.root.Workspace != "" {
		command = slices.Insert(command, 0, "TF_WORKSPACE="+j.root.Workspace)
	}
	for _, file := range j.root.VarFiles {
		command = append(command, "-var-file="+file)
	}
	return command
}
