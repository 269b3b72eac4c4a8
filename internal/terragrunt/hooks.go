package terragrunt

import (
	"os"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/terraform"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// HookOutput is all that a unit's hooks have printed. It is not scrubbed.
type HookOutput struct{ printed strings.Builder }

func (h *HookOutput) String() string { return h.printed.String() }

func (h *HookOutput) add(text string) { h.printed.WriteString(text) }

// Withhold is for when the secrets that hooks may have seen cannot be learnt.
func (h *HookOutput) Withhold() {
	if h.printed.Len() > 0 {
		h.printed.Reset()
		h.printed.WriteString("What the hooks printed is withheld, because the state's secrets could not be read.")
	}
}

// copyForHooks also puts the plan where the unit's own -out wants it, since a hook may go on to read it.
func copyForHooks(c call, file string) (copied string, err error) {
	wanted := slices.DeleteFunc(terraform.FlagValues(c.Args, "out"), func(name string) bool { return name == file })
	if len(wanted) == 0 {
		return "", nil
	}
	copied = workdir.Resolve(c.Dir, wanted[0])
	saved, err := os.ReadFile(file)
	if err == nil {
		err = os.WriteFile(copied, saved, 0o600)
	}
	if err != nil {
		return "", result.Failf(result.ReasonPlan, "write the plan to the `-out` of the unit's `extra_arguments`: %v", err)
	}
	return copied, nil
}
