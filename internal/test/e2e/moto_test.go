//go:build e2e

package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func startMoto(t *testing.T) (url string) { return testkit.Moto(t) }

// ec2 does by hand what someone would do in the console.
func ec2(t *testing.T, moto, query string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, moto, strings.NewReader("Version=2016-11-15&"+query))
	must(t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	// moto takes the region and the service from this, and checks no signature.
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=test/20250101/eu-west-1/ec2/aws4_request, SignedHeaders=host, Signature=0")
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s\n%s", query, response.Status, body)
	}
}

func TestDriftWithTheRealAWSProvider(t *testing.T) {
	moto := startMoto(t)
	r := newRepo(t, map[string]string{
		"main.tf": testkit.Read(t, projectPath(t, "testdata/aws/main.tf")), "terraform.tfvars": `endpoint = "` + moto + `"`,
	})
	r.addProvider("aws")
	r.apply("terraform", ".")
	var state struct {
		Outputs map[string]struct{ Value string }
	}
	must(t, json.Unmarshal([]byte(testkit.Read(t, r.path("terraform.tfstate"))), &state))

	check := func(wantFindings string) string {
		t.Helper()
		runner := t.TempDir()
		cmd := r.command(projectPath(t, "bin/tfwarden"), "drift", "--tool-path", projectPath(t, ".tools/bin/terraform"))
		cmd.Env = append(cmd.Env, "GITHUB_ACTIONS=true", "GITHUB_EVENT_NAME=schedule", "GITHUB_TOKEN="+fakegithub.Token,
			"GITHUB_OUTPUT="+filepath.Join(runner, "output"))
		for name, text := range r.github.Env() {
			cmd.Env = append(cmd.Env, name+"="+text)
		}
		log := r.run(cmd)
		if outputs := testkit.Read(t, filepath.Join(runner, "output")); !strings.Contains(outputs, "drift-count="+wantFindings+"\n") {
			t.Fatalf("want %s findings:\n%s", wantFindings, log)
		}
		return log
	}
	tag := "&ResourceId.1=" + state.Outputs["vpc"].Value + "&Tag.1.Key=Compliance&Tag.1.Value=retention-required"
	rule := "&GroupId=" + state.Outputs["group"].Value +
		"&IpPermissions.1.IpProtocol=tcp&IpPermissions.1.FromPort=22&IpPermissions.1.ToPort=22&IpPermissions.1.IpRanges.1.CidrIp=0.0.0.0/0"

	check("0")
	ec2(t, moto, "Action=DeleteTags"+tag)
	wantText(t, "the report", check("1"), "low aws_vpc.main", "tags.Compliance")

	ec2(t, moto, "Action=AuthorizeSecurityGroupIngress"+rule)
	log := check("2")
	wantText(t, "the report", log, "high aws_security_group.app", "from_port = 22")
	if issues := r.github.Issues(); strings.Contains(log, "from_port = 443") || len(issues) != 1 || issues[0].Closed {
		t.Fatalf("want one open issue and no word of the managed rule, got %v\n%s", issues, log)
	}

	ec2(t, moto, "Action=CreateTags"+tag)
	ec2(t, moto, "Action=RevokeSecurityGroupIngress"+rule)
	check("0")
	if issues := r.github.Issues(); len(issues) != 1 || !issues[0].Closed {
		t.Fatalf("want the issue closed, got %v", issues)
	}
}
