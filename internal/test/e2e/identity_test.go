//go:build e2e

package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
)

func TestIdentityOnAWS(t *testing.T) {
	const motoAccount = "aws:123456789012"
	moto, err := url.Parse(startMoto(t))
	must(t, err)
	var questions atomic.Int32
	counted := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		questions.Add(1)
		httputil.NewSingleHostReverseProxy(moto).ServeHTTP(w, r)
	}))
	defer counted.Close()
	broken := httptest.NewServer(http.NotFoundHandler())
	defer broken.Close()

	r := newRepo(t, map[string]string{"a/main.tf": `resource "terraform_data" "a" {}`, "b/main.tf": `resource "terraform_data" "b" {}`})
	plan := func(wantStatus int, env []string, args ...string) string {
		t.Helper()
		cmd := r.command(projectPath(t, "bin/tfwarden"), append([]string{
			"plan", "--tool-path", projectPath(t, ".tools/bin/terraform"), "--working-directory", "a", "--working-directory", "b",
		}, args...)...)
		cmd.Env = append(append(cmd.Env, "AWS_EC2_METADATA_DISABLED=true", "AWS_ENDPOINT_URL="+counted.URL), env...)
		out, _ := cmd.CombinedOutput()
		log := strings.ReplaceAll(string(out), "`", "")
		if status := cmd.ProcessState.ExitCode(); status != wantStatus || status != 0 && strings.Contains(log, "Initialising") {
			t.Fatalf("exit status %d, want %d, and no init after a failed check:\n%s", status, wantStatus, log)
		}
		return log
	}
	keys := []string{"AWS_ACCESS_KEY_ID=testing", "AWS_SECRET_ACCESS_KEY=testing"}

	wantText(t, "a match", plan(0, keys, "--expect-identity", "aws:999999999999", "--expect-identity", motoAccount), "Ran as "+motoAccount)
	if n := questions.Load(); n != 1 {
		t.Errorf("STS was asked %d times for two roots, want once", n)
	}
	wantText(t, "a mismatch", plan(1, keys, "--expect-identity", "aws:999999999999"), "belong to "+motoAccount, "asks for aws:999999999999")
	wantText(t, "no credentials", plan(1, nil, "--expect-identity", motoAccount), "cannot be told", "Log in to AWS")
	wantText(t, "no answer", plan(1, append(keys, "AWS_ENDPOINT_URL_STS="+broken.URL), "--expect-identity", motoAccount), "cannot be told")

	login := `printf '[ci]\naws_access_key_id=testing\naws_secret_access_key=testing\n' > "$HOME/keys"
printf '%s\n' AWS_PROFILE=ci "AWS_SHARED_CREDENTIALS_FILE=$HOME/keys" >> "$GITHUB_ENV"`
	wantText(t, "a login in pre-run", plan(0, nil, "--expect-identity", motoAccount, "--pre-run", login), "Ran as "+motoAccount)
}
