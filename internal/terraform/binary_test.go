package terraform_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/terraform"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestInspect(t *testing.T) {
	for _, c := range []struct{ script, want, problem string }{
		{script: "echo Terraform v1.0.0; echo on linux_amd64", want: "Terraform 1.0.0"},
		{script: "echo Switching versions; echo OpenTofu v1.6.0-rc1", want: "OpenTofu 1.6.0-rc1"},
		{script: `[ "$*,$CHECKPOINT_DISABLE,$TF_CLI_ARGS_version,$KEPT" = version,1,,yes ] && echo Terraform v1.9.8`, want: "Terraform 1.9.8"},
		{script: "echo Terraform v0.15.5", problem: "needs 1.0 or later"},
		{script: "echo OpenTofu v1.5.9", problem: "needs 1.6 or later"},
		{script: "echo Terraform vNext", problem: "read the version"},
		{script: "echo Terragrunt v1.0.0", problem: "neither Terraform nor OpenTofu"},
		{script: "exit 3", problem: "exit status 3"},
	} {
		// The file's name must not decide what it is.
		path := writeProgram(t, filepath.Join(t.TempDir(), "terraform"), "#!/bin/sh\n"+c.script+"\n")
		b, err := terraform.Inspect(t.Context(), path, []string{"TF_CLI_ARGS_version=-json", "KEPT=yes"})
		if c.problem != "" {
			testkit.WantError(t, err, c.problem)
			continue
		}
		testkit.NoError(t, err)
		testkit.Equal(t, b.String(), c.want)
		testkit.Equal(t, b.Path, path)
	}
}

func TestOnPath(t *testing.T) {
	top := t.TempDir()
	t.Chdir(top)
	first := writeProgram(t, top+"/first/tofu", "")
	second := writeProgram(t, top+"/second/tofu", "")
	writeProgram(t, top+"/relative/tofu", "")
	writeProgram(t, top+"/tofu", "")
	testkit.Write(t, top+"/plain/tofu", "")
	testkit.Write(t, top+"/folder/tofu/file", "")

	path := strings.ReplaceAll("PATH=relative::@/plain:@/first:@/folder:@/second:@/first/", "@", top)
	testkit.Equal(t, terraform.OnPath(terraform.Tofu, []string{path}), []string{first, second})
}

func TestUnwrap(t *testing.T) {
	const node = "#!/usr/bin/env node\n"
	for name, c := range map[string]struct{ script, beside, want, problem string }{
		"Terraform's wrapper": {script: node + "TERRAFORM_CLI_PATH", beside: "terraform-bin", want: "real/terraform-bin"},
		"OpenTofu's wrapper":  {script: node + "TOFU_CLI_PATH", beside: "tofu-bin", want: "real/tofu-bin"},
		"both variables":      {script: node + "TOFU_CLI_PATH TERRAFORM_CLI_PATH", beside: "terraform-bin", want: "real/terraform-bin"},
		"a wrapper alone":     {script: node + "TOFU_CLI_PATH", beside: "other", problem: "`tofu_wrapper: false`"},
		"another Node script": {script: node + "run()", beside: "tofu-bin", want: "link"},
		"a shell script":      {script: "#!/bin/sh\nnode $TOFU_CLI_PATH", beside: "tofu-bin", want: "link"},
	} {
		t.Run(name, func(t *testing.T) {
			top, err := filepath.EvalSymlinks(t.TempDir())
			testkit.NoError(t, err)
			writeProgram(t, top+"/real/"+c.beside, "")
			testkit.NoError(t, os.Symlink(writeProgram(t, top+"/real/tool", c.script), top+"/link"))

			got, err := terraform.Unwrap(top + "/link")
			if c.problem != "" {
				testkit.WantError(t, err, c.problem)
				return
			}
			testkit.NoError(t, err)
			testkit.Equal(t, got, top+"/"+c.want)
		})
	}
}
