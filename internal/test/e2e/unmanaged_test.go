//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

const (
	motoRegion = "eu-west-1"
	logGroups  = 120 // the tool's own limit is 100

	ownLists = `
list "aws_s3_bucket" "all" { provider = aws }
list "aws_cloudwatch_log_group" "all" { provider = aws }
list "aws_ssm_parameter" "all" {
  provider         = aws
  include_resource = true
}`
)

// account is a repository with one root, and the moto that it is applied to.
type account struct {
	*repo
	moto string
}

func newAccount(t *testing.T) account {
	t.Setenv("MOTO_IAM_LOAD_MANAGED_POLICIES", "true")
	r := newRepo(t, map[string]string{"main.tf": testkit.Read(t, projectPath(t, "testdata/aws-unmanaged/main.tf"))})
	r.addProvider("aws")
	return account{r, testkit.Moto(t)}
}

func (a account) runProgram(name string, args ...string) string {
	a.t.Helper()
	cmd := a.command(projectPath(a.t, name), args...)
	// S3 Control puts the account before the host's name, which then reaches moto only as a proxy's request.
	cmd.Env = append(cmd.Env, "AWS_ENDPOINT_URL="+a.moto, "HTTP_PROXY="+a.moto, "HTTPS_PROXY="+a.moto)
	var progress strings.Builder
	cmd.Stderr = &progress
	out, err := cmd.Output()
	if err != nil || strings.Contains(progress.String()+string(out), "canary") {
		a.t.Fatalf("%s failed, or showed a secret: %v\n%s%s", cmd, err, &progress, out)
	}
	return string(out)
}

func (a account) terraform(args ...string) string {
	a.t.Helper()
	return a.runProgram(".tools/bin/terraform", append(args, "-input=false", "-no-color", "-var=region="+motoRegion)...)
}

// check also wants every list whole, and the checkout as it was.
func (a account) check(mode string) *result.Drift {
	a.t.Helper()
	before := a.git("status", "--porcelain", "--ignored")
	report := a.runProgram("bin/tfwarden", "drift", "--unmanaged", mode, "--format", "json",
		"--var", "region="+motoRegion, "--tool-path", projectPath(a.t, ".tools/bin/terraform"))
	testkit.Equal(a.t, a.git("status", "--porcelain", "--ignored"), before)
	run, err := result.Decode([]byte(report))
	must(a.t, err)
	testkit.Equal(a.t, run.Roots[0].Drift.Unmanaged.Gaps, nil)
	return run.Roots[0].Drift
}

// byHand sends a request to a service. One with a target is in JSON, and any other a form.
func (a account) byHand(service, method, path, target, body string) {
	a.t.Helper()
	request, err := http.NewRequestWithContext(a.t.Context(), method, a.moto+path, strings.NewReader(body))
	must(a.t, err)
	request.Header.Set("Authorization",
		"AWS4-HMAC-SHA256 Credential=test/20250101/"+motoRegion+"/"+service+"/aws4_request, SignedHeaders=host, Signature=0")
	switch {
	case target != "":
		request.Header.Set("X-Amz-Target", target)
		request.Header.Set("Content-Type", "application/x-amz-json-1.1")
	case method == http.MethodPost:
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	response, err := http.DefaultClient.Do(request)
	must(a.t, err)
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		a.t.Fatalf("%s %s: %s\n%s", service, body, response.Status, answer)
	}
}

func (a account) makeObjectsByHand() {
	a.t.Helper()
	a.byHand("iam", http.MethodPost, "/", "",
		"Version=2010-05-08&Action=AttachUserPolicy&UserName=ci&PolicyArn=arn:aws:iam::aws:policy/AdministratorAccess")
	a.byHand("s3", http.MethodPut, "/by-hand", "",
		"<CreateBucketConfiguration><LocationConstraint>"+motoRegion+"</LocationConstraint></CreateBucketConfiguration>")
	a.byHand("ssm", http.MethodPost, "/", "AmazonSSM.PutParameter", `{"Name": "/db", "Type": "SecureString", "Value": "canary"}`)
	for i := range logGroups {
		a.byHand("logs", http.MethodPost, "/", "Logs_20140328.CreateLogGroup", fmt.Sprintf(`{"logGroupName": "/by-hand/%d"}`, i))
	}
}

func countByType(d *result.Drift) map[string]int {
	counts := map[string]int{}
	for _, object := range d.Unmanaged.Objects {
		counts[object.Type]++
	}
	return counts
}

func TestUnmanagedObjectsWithTheRealAWSProvider(t *testing.T) {
	a := newAccount(t)
	a.terraform("init")
	a.terraform("apply", "-auto-approve")
	fresh := a.check("strict")
	testkit.Equal(t, fresh.Unmanaged.Objects, nil)
	testkit.Equal(t, fresh.Findings, nil)

	a.makeObjectsByHand()
	found := a.check("report")
	want := map[string]int{"aws_iam_user_policy_attachment": 1, "aws_s3_bucket": 1, "aws_ssm_parameter": 1, "aws_cloudwatch_log_group": logGroups}
	testkit.Equal(t, countByType(found), want)
	if t.Failed() || len(found.Findings) != 1 {
		t.Fatalf("want one finding, got %v", found.Findings)
	}
	testkit.Equal(t, found.Findings[0].Address, "aws_iam_user_policy_attachment ci/arn:aws:iam::aws:policy/AdministratorAccess")
	testkit.Equal(t, found.Findings[0].Severity, result.High)
	testkit.Equal(t, found.Findings[0].Widenings[0].Level, result.AccessAdmin)

	bucket := slices.IndexFunc(found.Unmanaged.Objects, func(object result.Object) bool { return object.Name == "by-hand" })
	a.write(map[string]string{
		"imports.tf": found.Unmanaged.Objects[bucket].Import,
		"bucket.tf":  `resource "aws_s3_bucket" "by_hand" { bucket = "by-hand" }`,
	})
	wantText(t, "the apply", a.terraform("apply", "-auto-approve"), "1 imported, 0 added, 0 changed, 0 destroyed")

	a.write(map[string]string{"own.tfquery.hcl": ownLists})
	testkit.Equal(t, countByType(a.check("report")), map[string]int{"aws_ssm_parameter": 1, "aws_cloudwatch_log_group": logGroups})
	testkit.Equal(t, testkit.Read(t, filepath.Join(a.dir, "own.tfquery.hcl")), ownLists)
}
