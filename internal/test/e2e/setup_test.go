//go:build e2e

package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

const setupWorkflow = `
on: pull_request
jobs:
  plan:
    runs-on: host
    steps:
      - uses: actions/checkout@v5
      - id: setup
        uses: ./.tools/release/.github/actions/setup
        with:
          mirror: ${{ env.MIRROR }}
      - id: version
        run: echo "${{ steps.setup.outputs.version }}, $(tfwarden --version)"
      - id: tfwarden
        run: tfwarden plan --working-directory infra --tool-path .tools/bin/terraform
        env:
          GITHUB_TOKEN: ${{ github.token }}
`

func TestSetupActionInstallsItsOwnRelease(t *testing.T) {
	p := newProject(t)
	p.buildArchive("v1.2.3")
	p.release("tag", "v1.2.3", pinnedImage)
	mirror := httptest.NewServer(http.StripPrefix("/v1.2.3", http.FileServer(http.Dir(p.path("dist")))))
	defer mirror.Close()

	// The label "host" runs the job on this machine, which has curl as GitHub's runners do.
	r := newRepo(t, map[string]string{".actrc": "--platform host=-self-hosted\n"})
	r.git("clone", "--quiet", "--branch", "v1.2.3", p.origin, ".tools/release")
	r.addTool("terraform")
	r.git("switch", "--quiet", "--create", "web")
	r.write(map[string]string{"infra/main.tf": `resource "terraform_data" "web" {}`})
	number := r.github.AddPullRequest(fakegithub.PullRequest{HeadSHA: r.commit("Add web")})

	out := r.act(trigger{
		event: "pull_request", payload: r.pullRequestEvent("opened", number), workflow: setupWorkflow,
		env: []string{"MIRROR=" + mirror.URL},
	})

	wantText(t, "the version step", out.steps["version"].log, "v1.2.3, tfwarden v1.2.3")
	if plan := out.steps["tfwarden"]; out.status != 0 || plan.outputs["to-add"] != "1" {
		t.Errorf("act status %d and outputs %v, want 0 and 1 to add", out.status, plan.outputs)
	}
	comments := r.github.Comments(number)
	if len(comments) != 1 {
		t.Fatalf("%d comments, want 1", len(comments))
	}
	wantText(t, "the comment", comments[0].Body, "terraform_data.web")
}

func TestSetupScript(t *testing.T) {
	p := newProject(t)
	files := t.TempDir()
	for _, version := range []string{"v1.0.0", "v1.2.3"} {
		p.stubArchives(version)
		for _, folder := range []string{"good", "damaged", "swapped"} {
			must(t, os.CopyFS(filepath.Join(files, folder, version), os.DirFS(p.path("dist"))))
		}
		testkit.Write(t, filepath.Join(files, "damaged", version, archiveName(version, "linux", "amd64")), "cut short")
	}
	p.release("tag", "v1.2.3", pinnedImage)
	released := t.TempDir()
	p.git("clone", "--quiet", "--branch", "v1.2.3", p.origin, released)

	// This mirror has another archive under the release's name, and a checksum file that agrees with it.
	swap := p.command("sh", "-c", "cp tfwarden_1.2.3_darwin_amd64.tar.gz tfwarden_1.2.3_linux_amd64.tar.gz && sha256sum *.gz >SHA256SUMS")
	swap.Dir = filepath.Join(files, "swapped", "v1.2.3")
	p.run(swap)
	testkit.Write(t, filepath.Join(files, "login-page", "v1.0.0", "SHA256SUMS"), "<html>Sign in</html>")

	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(files)))
	mux.HandleFunc("/forbidden/", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	mux.HandleFunc("/moved/{file...}", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/good/"+r.PathValue("file"), http.StatusFound)
	})
	server := httptest.NewServer(mux)
	defer server.Close()
	base := strings.Replace(server.URL, "//", "//user:mirror-password@", 1)

	for _, c := range []struct {
		name, action, mirror, env string
		installs, fails           string
	}{
		{name: "its own release", action: released, mirror: "good/", installs: "linux/amd64 v1.2.3"},
		{name: "Linux on Arm", action: released, mirror: "good", env: "RUNNER_ARCH=ARM64", installs: "linux/arm64 v1.2.3"},
		{name: "macOS", action: released, mirror: "good", env: "RUNNER_OS=macOS", installs: "darwin/amd64 v1.2.3"},
		{name: "macOS on Arm", action: released, mirror: "good", env: "RUNNER_OS=macOS RUNNER_ARCH=ARM64", installs: "darwin/arm64 v1.2.3"},
		{name: "another release", action: released, mirror: "moved", env: "INPUT_VERSION=1.0.0", installs: "linux/amd64 v1.0.0"},
		{name: "a branch with a version", action: p.dir, mirror: "good", env: "INPUT_VERSION=v1.0.0", installs: "linux/amd64 v1.0.0"},
		{name: "a branch without one", action: p.dir, mirror: "good", fails: "not a release"},
		{name: "unknown version", action: released, mirror: "good", env: "INPUT_VERSION=9.9.9", fails: "no release v9.9.9"},
		{name: "malformed version", action: released, mirror: "good", env: "INPUT_VERSION=latest", fails: "such as 1.2.3"},
		{name: "damaged archive", action: released, mirror: "damaged", env: "INPUT_VERSION=1.0.0", fails: "does not match its checksum"},
		{name: "swapped archive", action: released, mirror: "swapped", fails: "does not match its checksum"},
		{name: "no checksum", action: released, mirror: "login-page", env: "INPUT_VERSION=1.0.0", fails: "has no checksum"},
		{name: "refused download", action: released, mirror: "forbidden", fails: "HTTP status 403"},
		{name: "Windows", action: released, mirror: "good", env: "RUNNER_OS=Windows", fails: "Use a Linux or macOS runner"},
		{name: "32 bits", action: released, mirror: "good", env: "RUNNER_ARCH=X86", fails: "Use an X64 or ARM64 runner"},
	} {
		t.Run(c.name, func(t *testing.T) {
			temp := t.TempDir()
			pathFile := filepath.Join(t.TempDir(), "path")
			cmd := p.command("bash", filepath.Join(c.action, ".github/actions/setup/install"))
			cmd.Env = append(cmd.Env, "RUNNER_OS=Linux", "RUNNER_ARCH=X64", "RUNNER_TEMP="+temp, "GITHUB_PATH="+pathFile,
				"GITHUB_OUTPUT="+os.DevNull, "INPUT_VERSION=", "INPUT_MIRROR="+base+"/"+c.mirror)
			cmd.Env = append(cmd.Env, strings.Fields(c.env)...)
			out, err := cmd.CombinedOutput()
			if (err != nil) != (c.fails != "") || strings.Contains(string(out), "mirror-password") {
				t.Fatalf("error %v, and output:\n%s", err, out)
			}
			if c.fails == "" {
				binary := filepath.Join(strings.TrimSpace(testkit.Read(t, pathFile)), "tfwarden")
				wantText(t, "the installed binary", testkit.Read(t, binary), c.installs)
				return
			}
			wantText(t, "the log", string(out), "::error ", c.fails)
			left, _ := os.ReadDir(temp)
			if _, err := os.Stat(pathFile); err == nil || len(left) > 0 {
				t.Errorf("a failed install changed PATH or left files: %v", left)
			}
		})
	}
}
