package terraform_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/terraform"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestInit(t *testing.T) {
	var progress []string
	r, tool := start(t, terraform.Settings{
		BackendConfig: []string{"prod.hcl", "key=a"},
		Progress:      func(line string) { progress = append(progress, line) },
	})
	tool.prints("init", "Initializing...\nDownloading ./vpc for vpc...\n- Installing a/b v1...\n- Installed a/b v1\n", "", 0)
	testkit.NoError(t, r.Init(t.Context()))
	testkit.Equal(t, tool.args("init"),
		"init -no-color -input=false -backend=true -get=true -upgrade=false -reconfigure -backend-config=prod.hcl -backend-config=key=a")
	testkit.Equal(t, progress, []string{"Downloading ./vpc for vpc...", "Installing a/b v1..."})

	r, tool = start(t, terraform.Settings{})
	testkit.NoError(t, r.Init(t.Context()))
	testkit.Equal(t, tool.args("init"), "init -no-color -input=false -backend=true -get=true -upgrade=false")
}

func TestPlanFlags(t *testing.T) {
	r, tool := start(t, terraform.Settings{Vars: []string{"a=1"}, VarFiles: []string{"x.tfvars"}, Parallelism: 3})
	for _, c := range []struct {
		options terraform.PlanOptions
		want    string
	}{
		{terraform.PlanOptions{}, "-lock=false -parallelism=3 -refresh=true"},
		{terraform.PlanOptions{Lock: true, RefreshOnly: true}, "-lock=true -parallelism=3 -refresh=true -refresh-only"},
		{
			terraform.PlanOptions{Destroy: true, Targets: []string{"t.a"}, Replace: []string{"t.b"}},
			"-lock=false -parallelism=3 -refresh=true -replace=t.b -destroy -target=t.a",
		},
	} {
		testkit.NoError(t, r.Plan(t.Context(), "out", c.options))
		const always = "plan -no-color -input=false -detailed-exitcode -lock-timeout=7s -out=out -var-file=x.tfvars "
		testkit.Equal(t, tool.args("plan"), always+c.want+" -var a=1 -json")
	}
}

func TestApplyIsGivenOnlyTheVariablesThatNoPlanStores(t *testing.T) {
	const flags = " -lock=true -parallelism=10 -refresh=true"
	for name, c := range map[string]struct {
		varFiles, ephemeral []string
		want                string
	}{
		"none is ephemeral":       {[]string{"x.tfvars"}, nil, flags},
		"one is":                  {nil, []string{"token"}, flags + " -var token=a=b"},
		"a file may hold it":      {[]string{"x.tfvars"}, []string{"token"}, " -var-file=x.tfvars" + flags + " -var size=1 -var token=a=b"},
		"it comes from elsewhere": {nil, []string{"other"}, flags},
	} {
		t.Run(name, func(t *testing.T) {
			r, tool := start(t, terraform.Settings{Vars: []string{"size=1", "token=a=b"}, VarFiles: c.varFiles})
			file := savedPlan(t)
			_, err := r.Apply(t.Context(), file, terraform.Variables{Ephemeral: c.ephemeral})
			testkit.NoError(t, err)
			testkit.Equal(t, tool.args("apply"), "apply -no-color -auto-approve -input=false -lock-timeout=7s"+c.want+" -json "+file)
		})
	}
}

func TestApplyNeedsASavedPlan(t *testing.T) {
	r, tool := start(t, terraform.Settings{})
	for _, file := range []string{"", t.TempDir(), filepath.Join(t.TempDir(), "missing")} {
		_, err := r.Apply(t.Context(), file, terraform.Variables{})
		wantFailure(t, err, result.ReasonApply, "no saved plan")
	}
	if _, err := os.Stat(filepath.Join(tool.dir, "apply.args")); err == nil {
		t.Error("the tool was run")
	}
}

func TestApplySaysHowFarItCame(t *testing.T) {
	var progress []string
	r, tool := start(t, terraform.Settings{Progress: func(line string) { progress = append(progress, line) }})
	tool.prints("apply", hookLine("apply_complete", "read", "data.t.d")+
		hookLine("apply_complete", "delete", "t.a")+
		hookLine("apply_complete", "create", "t.a")+
		"not JSON: hunter2\n"+
		hookLine("apply_start", "update", "t.b")+
		hookLine("apply_progress", "update", "t.b")+
		hookLine("apply_errored", "update", "t.b")+
		errorLine("Denied"), "", 1)

	applied, err := r.Apply(t.Context(), savedPlan(t), terraform.Variables{})
	wantFailure(t, err, result.ReasonApply, "Some changes may have been made")
	testkit.Equal(t, applied, terraform.Applied{Steps: map[string]int{"t.a": 2}, Failed: map[string]bool{"t.b": true}, InFlight: map[string]int{}})
	testkit.Equal(t, progress, []string{"delete t.a: done", "create t.a: done", "update t.b: started", "update t.b: failed"})
	testkit.Equal(t, r.Diagnostics, []result.Diagnostic{{Error: true, Summary: "Denied"}})
}

func TestShow(t *testing.T) {
	r, tool := start(t, terraform.Settings{})
	tool.prints("show", `{"a":1}`, "", 0)
	var got strings.Builder
	testkit.NoError(t, r.Show(t.Context(), "tfplan", func(out io.Reader) error {
		_, err := io.Copy(&got, out)
		return err
	}))
	testkit.Equal(t, got.String(), `{"a":1}`)
	testkit.Equal(t, tool.args("show"), "show -json -no-color tfplan")

	// More than a pipe holds, so the tool can end only if the rest is read for it.
	tool.prints("show", strings.Repeat("x", 1<<20), "", 0)
	refuse := func(io.Reader) error { return errors.New("not a plan") }
	testkit.WantError(t, r.Show(t.Context(), "", refuse), "not a plan")
	testkit.Equal(t, tool.args("show"), "show -json -no-color")

	tool.prints("show", "", "Error: No such plan\n", 1)
	wantFailure(t, r.Show(t.Context(), "tfplan", refuse), result.ReasonPlan, "`terraform show` failed")
}

func TestUnformatted(t *testing.T) {
	r, tool := start(t, terraform.Settings{})
	tool.prints("fmt", "a.tf\nb.tf\n", "", 3)
	files, err := r.Unformatted(t.Context())
	testkit.NoError(t, err)
	testkit.Equal(t, files, []string{"a.tf", "b.tf"})
	testkit.Equal(t, tool.args("fmt"), "fmt -no-color -write=false -list=true -diff=false -check=true")
}

func TestEnvironment(t *testing.T) {
	t.Setenv("ONLY_OURS", "x")
	dataDir := t.TempDir()
	r, tool := start(t, terraform.Settings{
		DataDir: dataDir,
		Environ: []string{"TF_VAR_a=x=y", "TF_CLI_ARGS_plan=-compact-warnings", "TF_LOG=trace", "TF_WORKSPACE=w", "TF_DATA_DIR=theirs"},
	})
	testkit.NoError(t, r.Plan(t.Context(), "out", terraform.PlanOptions{}))
	testkit.NoError(t, r.Show(t.Context(), "out", ignoreOutput))
	for name, want := range map[string]string{
		"TF_VAR_a":           "x=y",
		"TF_CLI_ARGS_plan":   "-compact-warnings",
		"TF_DATA_DIR":        dataDir,
		"CHECKPOINT_DISABLE": "1",
		"TF_LOG":             "",
		"TF_WORKSPACE":       "",
		"ONLY_OURS":          "",
	} {
		for _, command := range []string{"plan", "show"} {
			if got := tool.getenv(command, name); got != want {
				t.Errorf("%s has %s=%q, want %q", command, name, got, want)
			}
		}
	}
}

func TestVariablesReachInitAndShowWhereTheyAreTaken(t *testing.T) {
	const args = ` -var-file=x.tfvars '-var=a=it'"'"'s'`
	for _, c := range []struct {
		binary     terraform.Binary
		init, show string
	}{
		{binary(terraform.Terraform, "1.14.9"), "", ""},
		{binary(terraform.Terraform, "1.15.0-rc1"), args, args},
		{binary(terraform.Tofu, "1.7.9"), "", ""},
		{binary(terraform.Tofu, "1.8.0"), args, args},
	} {
		t.Run(c.binary.String(), func(t *testing.T) {
			r, tool := startAs(t, c.binary, terraform.Settings{
				Vars:     []string{"a=it's"},
				VarFiles: []string{"x.tfvars"},
				Environ:  []string{"TF_CLI_ARGS_init=-upgrade"},
			})
			testkit.NoError(t, r.Init(t.Context()))
			testkit.Equal(t, tool.getenv("init", "TF_CLI_ARGS_init"), "-upgrade"+c.init)
			testkit.Equal(t, tool.getenv("init", "TF_CLI_ARGS_show"), c.show)
		})
	}
}

func TestWithEnvLastsUntilRestored(t *testing.T) {
	r, tool := start(t, terraform.Settings{Environ: []string{"OLD=before"}})
	restore := r.WithEnv([]string{"OLD=during", "NEW=during"})
	testkit.NoError(t, r.Init(t.Context()))
	restore()
	testkit.NoError(t, r.Plan(t.Context(), "out", terraform.PlanOptions{}))

	testkit.Equal(t, tool.getenv("init", "OLD"), "during")
	testkit.Equal(t, tool.getenv("init", "NEW"), "during")
	testkit.Equal(t, tool.getenv("plan", "OLD"), "before")
	testkit.Equal(t, tool.getenv("plan", "NEW"), "")
}

func TestWorkspaceIsSelectedAndPutBack(t *testing.T) {
	for _, c := range []struct{ before, asked, during string }{
		{before: "", asked: "", during: "default"},
		{before: "", asked: "prod", during: "prod"},
		{before: "dev", asked: "", during: "dev"},
		{before: "dev", asked: "prod", during: "prod"},
		{before: "dev", asked: "default", during: "default"},
	} {
		dir := t.TempDir()
		file := filepath.Join(dir, ".terraform", "environment")
		if c.before != "" {
			testkit.Write(t, file, c.before)
		}
		r, _ := start(t, terraform.Settings{Dir: dir, Workspace: c.asked})
		testkit.Equal(t, r.Workspace(), c.during)
		if c.asked != "" {
			testkit.Equal(t, testkit.Read(t, file), c.asked)
		}

		testkit.NoError(t, r.Close())
		after, err := os.ReadFile(file)
		testkit.Equal(t, string(after), c.before)
		testkit.Equal(t, os.IsNotExist(err), c.before == "")
	}
}

func TestInitMayNotFallBackOnTheDefaultWorkspace(t *testing.T) {
	r, tool := start(t, terraform.Settings{Workspace: "prod"})
	testkit.NoError(t, r.Init(t.Context()))
	tool.on("init", "printf default >.terraform/environment")
	wantFailure(t, r.Init(t.Context()), result.ReasonInit, "The backend has no workspace `prod`")
}

func TestCancellingInterruptsTheToolAndWaitsForIt(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r, tool := start(t, terraform.Settings{Progress: func(string) { cancel() }})
	tool.on("apply", `trap 'sleep 0.1; echo saved >"$here/state"; exit 1' INT
printf %s '`+hookLine("apply_start", "create", "t.a")+`'
for _ in {1..1000}; do sleep 0.02; done`)

	_, err := r.Apply(ctx, savedPlan(t), terraform.Variables{})
	wantFailure(t, err, result.ReasonCancelled, "cancelled during `apply`")
	testkit.Equal(t, testkit.Read(t, filepath.Join(tool.dir, "state")), "saved\n")
}

func TestTraceHasEveryCommandAndNoValue(t *testing.T) {
	var lines []string
	r, _ := startAs(t, binary(terraform.Tofu, "1.9.0"), terraform.Settings{
		// One assignment is the start of another.
		Vars:          []string{"pin=Z", "pin=Z§ and\n§", "map={a=§}"},
		BackendConfig: []string{"prod.hcl", "password=§"},
		Trace:         func(command string) { lines = append(lines, command) },
	})
	file := savedPlan(t)
	testkit.NoError(t, r.Init(t.Context()))
	testkit.NoError(t, r.Plan(t.Context(), file, terraform.PlanOptions{}))
	testkit.NoError(t, r.Show(t.Context(), file, ignoreOutput))
	_, err := r.Apply(t.Context(), file, terraform.Variables{Ephemeral: []string{"pin"}})
	testkit.NoError(t, err)
	_, err = r.Unformatted(t.Context())
	testkit.NoError(t, err)

	var commands []string
	for _, line := range lines {
		command, _, _ := strings.Cut(strings.TrimPrefix(line, r.Binary.Path+" "), " ")
		commands = append(commands, command)
	}
	testkit.Equal(t, commands, []string{"version", "init", "plan", "show", "apply", "fmt"})
	trace := strings.Join(lines, "\n")
	if strings.Contains(trace, "§") || strings.Contains(trace, "=Z") {
		t.Errorf("a value was traced:\n%s", trace)
	}
	for _, want := range []string{"-backend-config=prod.hcl -backend-config=password=…", "-var pin=… -var pin=… -var map=…"} {
		if !strings.Contains(trace, want) {
			t.Errorf("%q is not in:\n%s", want, trace)
		}
	}
}
