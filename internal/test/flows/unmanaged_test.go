package flows

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// queryStandIn is Terraform, but for `query`: no provider of these tests lists anything. It notes what it was given.
const queryStandIn = `#!/bin/bash
[ "$1" = query ] || exec %q "$@"
cd -P . && { echo "$PWD $* $TF_CLI_ARGS_query $TF_VAR_cidr"; cat ./*.tfquery.hcl; } >%[2]q/asked
cat %[2]q/answer
! grep -q '"error"' %[2]q/answer
`

const (
	thingsFile = "things.tfquery.hcl"
	thingsList = "list \"terraform_data\" \"all\" {\n  provider = terraform\n  include_resource = true\n  limit = 4\n}\n"
)

// cloud is a world in which a test says what a query finds.
type cloud struct {
	*world
	dir string
}

func newCloud(t *testing.T) cloud {
	t.Parallel()
	c := cloud{newWorld(t, "terraform"), t.TempDir()}
	script := fmt.Sprintf(queryStandIn, testkit.Tool(t, "terraform"), c.dir)
	testkit.NoError(t, os.WriteFile(filepath.Join(c.dir, "terraform"), []byte(script), 0o755))
	c.env["PATH"] = c.dir + ":" + c.env["PATH"]
	return c
}

// addRoot commits a root whose state has one resource. That has the root's name as its ID.
func (c cloud) addRoot(name string) {
	c.commit(files{name + "/main.tf": c.root(name, `resource "terraform_data" "a" {}`), name + "/" + thingsFile: thingsList})
	c.backend.SetState(name, fmt.Appendf(nil, `{"version": 4, "serial": 1, "lineage": %q, "resources": [{
		"mode": "managed", "type": "terraform_data", "name": "a", "provider": "provider[\"terraform.io/builtin/terraform\"]",
		"instances": [{"attributes": {"id": %[1]q}}]
	}]}`, name))
}

func (c cloud) has(ids ...string) {
	const list = `"address": "list.terraform_data.all"`
	lines := `{"list_start": {` + list + "}}\n"
	for _, id := range ids {
		lines += fmt.Sprintf(`{"list_resource_found": {%s, "identity": {"id": %q}, "resource_object": {"input": "canary"}}}`+"\n", list, id)
	}
	lines += fmt.Sprintf(`{"list_complete": {%s, "total": %d}}`+"\n", list, len(ids))
	c.write(c.dir, files{"answer": lines})
}

func (c cloud) refusesToList() {
	c.write(c.dir, files{"answer": `{"diagnostic": {"severity": "error", "summary": "AccessDenied", "address": "list.terraform_data.all"}}`})
}

func (c cloud) check(inputs with) *step {
	c.Helper()
	all := with{"command": "drift", "unmanaged": "strict", "roots": "all"}
	maps.Copy(all, inputs)
	s := c.run(c.on("schedule"), all)
	lacks(c, s.shown()+c.sent(), "canary")
	return s
}

func (c cloud) wantOpenIssues(want int) {
	c.Helper()
	open := 0
	for _, issue := range c.github.Issues() {
		if !issue.Closed {
			open++
		}
	}
	testkit.Equal(c, open, want)
}

func (s *step) hasNoUnmanagedCount() *step {
	s.Helper()
	testkit.Equal(s, s.outputs["unmanaged-count"], "")
	return s
}

func TestAQueryRunsInAViewAndAsksForNoObjects(t *testing.T) {
	c := newCloud(t)
	c.addRoot("app")
	c.commit(files{"app/size.tf": `variable "size" {}`})
	c.has("app", "stray")
	s := c.check(with{"unmanaged": "report", "var": "size=3"}).passes("exitcode=0", "drift-count=0", "unmanaged-count=1")
	s.says("no drift in 1 resource, 1 unmanaged object", "50% are managed", "to = terraform_data.stray")
	c.wantOpenIssues(0)

	asked := testkit.Read(t, filepath.Join(c.dir, "asked"))
	contains(t, asked, "include_resource = false", "-var=size=3")
	view, _, _ := strings.Cut(asked, " ")
	_, err := os.Stat(view)
	testkit.Equal(t, os.IsNotExist(err), true)
	testkit.Equal(t, c.exec(s.workspace, "git", "status", "--porcelain", "--", "*.hcl"), "")
}

func TestOnlyAWholeListClosesTheIssueOfAnUnmanagedObject(t *testing.T) {
	c := newCloud(t)
	c.addRoot("app")
	c.has("app", "stray")
	c.check(with{"fail-on-drift": "true"}).want(2, "drift-count=1", "unmanaged-count=1").says("terraform_data stray", "managed by no root")
	c.wantOpenIssues(1)

	c.refusesToList()
	c.check(nil).fails("plan").hasNoUnmanagedCount().says("Listing terraform_data failed", "AccessDenied", "terraform_data stray")
	c.wantOpenIssues(1)

	c.check(with{"tool": "tofu"}).passes().hasNoUnmanagedCount().says("has no query command")
	c.wantOpenIssues(1)
	testkit.Equal(t, len(c.github.Comments(c.github.Issues()[0].Number)), 0)

	c.has("app", "stray")
	c.commit(files{configFile: "drift:\n  unmanaged:\n    ignore: [{type: terraform_data, name: stray}]"})
	c.check(nil).passes("exitcode=0", "unmanaged-count=0")
	c.wantOpenIssues(0)
}

func TestAQueryFilesOwnSecretsAreNotShown(t *testing.T) {
	c := newCloud(t)
	c.addRoot("app")
	c.env["TF_VAR_given"] = "canary-given"
	c.commit(files{"app/own.tfquery.hcl": `
variable "given" { sensitive = true }
variable "owners" {
  ephemeral = true
  default   = ["canary-default"]
}
variable "team" {
  sensitive = false
  default   = "payments"
}
locals { owner = sensitive("canary-literal") }`})
	const problem = "no role canary-given, canary-default or canary-literal in payments"
	c.write(c.dir, files{"answer": `{"diagnostic": {"severity": "error", "summary": "` + problem + `"}}`})
	c.check(nil).fails("plan").says("no role (sensitive)", "in payments")
}

func TestWhatAQueryFileMarksLaterIsNotShown(t *testing.T) {
	c := newCloud(t)
	c.addRoot("app")
	c.env["TF_VAR_given"] = "canary-given"
	c.env["TF_VAR_team"] = "payments"
	c.commit(files{"app/own.tfquery.hcl": `
variable "given" {}
variable "team" {}
variable "fallback" { default = "canary-default" }
locals {
  spare  = "canary-local"
  owners = [var.fallback, local.spare]
  owner  = sensitive(concat([var.given], local.owners))
}`})
	const problem = "no role canary-given, canary-default or canary-local in payments"
	c.write(c.dir, files{"answer": `{"diagnostic": {"severity": "error", "summary": "` + problem + `"}}`})
	failed := c.check(nil).fails("plan").says("no role (sensitive)", "in payments")
	lacks(t, failed.shown(), "canary-given", "canary-default", "canary-local")
}

func TestACutListDoesNotCloseAnIssueOfOtherDrift(t *testing.T) {
	c := newCloud(t)
	c.addRoot("app")
	c.commit(files{"app/new.tf": data("new", "x")})
	c.has("app")
	c.check(with{"unmanaged": "report"}).passes("drift-count=1", "unmanaged-count=0")

	c.commit(files{"app/new.tf": ""})
	c.has("app", "b", "c", "d")
	c.check(with{"unmanaged": "report"}).fails("plan").hasNoUnmanagedCount().says("at least 3 unmanaged objects", "cut at 4 objects")
	c.wantOpenIssues(1)
}

func TestWhatAnotherRootManagesIsNeverUnmanaged(t *testing.T) {
	c := newCloud(t)
	c.addRoot("app")
	c.addRoot("db")
	c.has("app", "db", "stray")
	reports := t.TempDir()
	for _, root := range []string{"app", "db"} {
		s := c.check(with{"roots": root}).passes("drift-count=0").hasNoUnmanagedCount().says("2 objects not in this job's states")
		c.write(reports, files{root + ".json": testkit.Read(t, filepath.Join(s.workspace, s.outputs["report-path"]))})
	}
	c.wantOpenIssues(0)
	merged := c.run(c.on("schedule"), with{"command": "report", "reports": reports, "expect-roots": "app, db", "fail-on-drift": "true"})
	merged.want(2, "drift-count=1", "unmanaged-count=1").says("terraform_data stray", "66% are managed")

	c.check(nil).passes("drift-count=1", "unmanaged-count=1").says("1 clean · 1 unmanaged object", "terraform_data stray", "66% are managed")

	c.commit(files{"db/broken.tf": `output "a" { value = var.missing }`})
	s := c.check(nil).fails("plan").hasNoUnmanagedCount().says("the check of db failed")
	lacks(t, s.summary, "terraform_data db")
	c.wantOpenIssues(1)
}

func TestAUnitIsQueriedWithItsInputs(t *testing.T) {
	c := newCloud(t)
	arguments := `terraform {
  source = "../../modules//vpc"
  extra_arguments "size" {
    commands  = ["plan"]
    arguments = ["-var=size=3", "-lock-timeout=1s"]
  }
}
inputs = { cidr = "10.0.0.0/16" }`
	c.commit(c.withVPC(files{
		"live/vpc/terragrunt.hcl":   includeRoot + arguments,
		"modules/vpc/size.tf":       `variable "size" {}`,
		"modules/vpc/" + thingsFile: thingsList,
	}))
	c.has("stray")
	c.check(with{"terragrunt": "true"}).passes("unmanaged-count=1")
	asked := testkit.Read(t, filepath.Join(c.dir, "asked"))
	contains(t, asked, "include_resource = false", "-var=size=3", "10.0.0.0/16")
	lacks(t, asked, "-lock-timeout")
}

func TestWhatCannotListSaysSo(t *testing.T) {
	c := newCloud(t)
	c.addRoot("app")
	c.commit(files{"app/" + thingsFile: ""})
	c.check(nil).passes("exitcode=0").hasNoUnmanagedCount().says("unmanaged objects not listed", "this root has no AWS provider")
	c.check(with{"plan-json": "plan.json"}).fails("input").says("with plan-json no tool runs")
}
