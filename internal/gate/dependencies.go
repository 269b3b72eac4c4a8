package gate

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// CheckDependencies refuses a root that depends on an earlier one that was not applied.
func CheckDependencies(root roots.Root, earlier []result.Root) error {
	for i := range earlier {
		other := &earlier[i]
		if slices.Contains(root.Needs, other.Name) && !other.Passes() {
			return result.Failf(other.Reason(), "Skipped, because it depends on %s, which was not applied. Once it is, run this job again.",
				prose.Code(other.Name))
		}
	}
	return nil
}
