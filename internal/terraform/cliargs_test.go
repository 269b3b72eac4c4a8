package terraform_test

import (
	"testing"

	"github.com/tfwarden/tfwarden/internal/terraform"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestTheUsersFlagsReachOnlyTheCommandsThatTakeThem(t *testing.T) {
	const general = `-no-color -var "a=b c" --var-file=x.tfvars`
	for _, c := range []struct {
		binary      terraform.Binary
		show, apply string
	}{
		{binary(terraform.Terraform, "1.9.8"), "", ` -no-color`},
		{binary(terraform.Tofu, "1.10.0"), ` -var 'a=b c' --var-file=x.tfvars`, ` -no-color`},
		{binary(terraform.Tofu, "1.11.0"), ` -var 'a=b c' --var-file=x.tfvars`, " " + general},
	} {
		t.Run(c.binary.String(), func(t *testing.T) {
			r, tool := startAs(t, c.binary, terraform.Settings{Environ: []string{"TF_CLI_ARGS=" + general, "TF_CLI_ARGS_plan=-compact-warnings"}})
			testkit.NoError(t, r.Init(t.Context()))
			for name, want := range map[string]string{
				"TF_CLI_ARGS":       "",
				"TF_CLI_ARGS_init":  " " + general,
				"TF_CLI_ARGS_plan":  "-compact-warnings " + general,
				"TF_CLI_ARGS_show":  c.show,
				"TF_CLI_ARGS_apply": c.apply,
			} {
				testkit.Equal(t, tool.getenv("init", name), want)
			}
		})
	}
}
