package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/address"
	"github.com/tfwarden/tfwarden/internal/prose"
)

// distrust says why this run may neither apply nor keep drift issues and
// alerts, or is "". Outside a workflow there is no branch to judge.
func (s *session) distrust(ctx context.Context) (string, error) {
	w, trusted := s.Workflow, s.TrustedBranches
	switch {
	case !w.Active, len(trusted) == 0 && w.Event == "schedule": // schedules run only on the default branch
		return "", nil
	case len(trusted) > 0:
	case w.DefaultBranch != "":
		trusted = []string{w.DefaultBranch}
	case s.github == nil:
		return "the default branch is not known, and `trusted-branches` names none", nil
	default:
		branch, err := s.github.DefaultBranch(ctx)
		if err != nil {
			return "", fmt.Errorf("find the default branch: %w. Set `trusted-branches`", err)
		}
		trusted = []string{branch}
	}
	if slices.ContainsFunc(trusted, func(pattern string) bool {
		// Only a pattern that spells out refs/ can cover a tag or a pull request.
		return w.Branch() != "" && address.Glob(pattern, w.Branch()) || strings.HasPrefix(pattern, "refs/") && address.Glob(pattern, w.Ref)
	}) {
		return "", nil
	}
	return prose.Code(w.Ref) + " is not among `trusted-branches` (" + prose.Codes(trusted, 10) + ")", nil
}
