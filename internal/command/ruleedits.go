package command

import (
	"context"
	"slices"

	"github.com/tfwarden/tfwarden/internal/gate"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// warnOfRuleEdits tells the reviewer when a change edits what judges it and those
// after it. It is only a warning, so it does without what it cannot read.
func warnOfRuleEdits(ctx context.Context, s *setup, chosen []roots.Root) {
	if s.change.PullRequest.Number == 0 && s.options.Base == "" {
		return
	}
	changed, _ := s.change.Files.SinceBase(ctx)
	configs := s.dir.Clean(s.config.Candidates...)
	edited := gate.RuleEdits(s.change.Files.AsChange(changed), configs, len(s.options.Policy) > 0)
	if len(edited) > 0 {
		s.notices.Warnf("this change edits what guards it: %s. Review that with care", prose.Codes(edited, 10))
	}
	if slices.ContainsFunc(configs, changed.Has) && s.options.PlanJSON == "" { // a given plan may have no code here
		warnOfIdleProtection(ctx, s, chosen)
	}
}

// warnOfIdleProtection looks at all the repository's roots, since other jobs may plan what a pattern is for.
func warnOfIdleProtection(ctx context.Context, s *setup, chosen []roots.Root) {
	added := addedProtection(ctx, s)
	if len(added) == 0 {
		return
	}
	dirs, _ := s.tree.Discovery().DiscoverIn(".")
	for _, root := range chosen {
		if !slices.Contains(dirs, root.Path) {
			dirs = append(dirs, root.Path)
		}
	}
	for _, warning := range gate.IdleProtection(added, s.tree.Blocks().Outline(dirs)) {
		s.notices.Warnf("%s", warning)
	}
}

func addedProtection(ctx context.Context, s *setup) []string {
	if len(s.config.Guard.Protect) == 0 {
		return nil
	}
	base, _ := s.change.Bases.Base(ctx) // the listing came from it
	before, _ := s.change.Contents.Config(ctx, base, s.config)
	if before.Config == nil {
		return nil
	}
	isOld := func(pattern string) bool { return slices.Contains(before.Config.Guard.Protect, pattern) }
	return slices.DeleteFunc(slices.Clone(s.config.Guard.Protect), isOld)
}
