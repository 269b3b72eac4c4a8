package gate

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/change"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/guard"
)

// JudgedByDefaultBranch reports whether the default branch's rules stand in for
// a base's. A scheduled or manual run is on a branch that someone chose. Other
// events without a base, such as workflow_run, may have checked out anything.
func JudgedByDefaultBranch(base change.Base, w *actions.Workflow) bool {
	if base.Exists || w.DefaultBranch == "" {
		return false
	}
	return w.Event != "schedule" && w.Event != "workflow_dispatch"
}

// RulesInForce decides whose rules judge a change whose own config is own. tip is
// the config of what the change goes into. fork is that of the commit where it
// left, or nil: an entry that was there and has since been tidied away is still
// not the change's own.
func RulesInForce(own *config.Config, tip change.BaseConfig, fork *config.Config) guard.Rules {
	switch {
	case !tip.Base.Exists:
		return guard.RulesFor(own, nil, guard.NoBase)
	case tip.Base.Commit == "":
		return guard.RulesFor(own, nil, guard.OwnConfig)
	case tip.Config == nil:
		return guard.RulesFor(own, nil, guard.BrokenBase)
	}
	merged := *tip.Config
	if fork != nil {
		merged.Allow = slices.Concat(merged.Allow, fork.Allow)
	}
	return guard.RulesFor(own, &merged, guard.Base)
}
