package terragrunt

import (
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestAQueryGetsOnlyTheVariablesOfAPlan(t *testing.T) {
	args := []string{"-lock-timeout=5m", "-var-file=a.tfvars", "-var", "b=c", "--var=d=e", "-target", "var", "-var"}
	testkit.Equal(t, variableFlags(args), []string{"-var-file=a.tfvars", "-var=b=c", "--var=d=e"})
}
