//go:build e2e

package e2e

import (
	"path/filepath"
	"testing"
)

func TestInstallWithGo(t *testing.T) {
	p := newProject(t)
	p.stubArchives("v1.2.3")
	p.release("tag", "v1.2.3", pinnedImage)
	p.release("major", "v1.2.3")

	// The module comes from the scratch origin, and its dependencies from this machine's module cache.
	const module = "github.com/tfwarden/tfwarden"
	gopath := t.TempDir()
	p.git("config", "--global", "url.file://"+p.origin+".insteadOf", "https://"+module)
	install := p.command("go", "install", module+"@latest")
	install.Dir = t.TempDir()
	install.Env = append(install.Env,
		"GOPATH="+gopath, "GOPRIVATE="+module, "GIT_ALLOW_PROTOCOL=file", "GOSUMDB=off",
		"GOPROXY=file://"+goSetting(t, "GOMODCACHE")+"/cache/download",
		// With the flags of "make build", the build cache has the dependencies.
		"GOCACHE="+goSetting(t, "GOCACHE"), "CGO_ENABLED=0", "GOFLAGS=-trimpath -modcacherw")
	p.run(install)

	wantWorkingBinary(t, filepath.Join(gopath, "bin", "tfwarden"), "v1.2.3")
}

func TestInstallFromArchive(t *testing.T) {
	p := newProject(t)
	elsewhere := t.TempDir()
	p.run(p.command("tar", "-xzf", p.buildArchive("v1.2.3"), "-C", elsewhere))

	wantWorkingBinary(t, filepath.Join(elsewhere, "tfwarden"), "v1.2.3")
}

// wantWorkingBinary checks a binary's version, and that it plans a new root with real Terraform.
func wantWorkingBinary(t *testing.T, binary, version string) {
	t.Helper()
	r := newRepo(t, map[string]string{"main.tf": `resource "terraform_data" "web" {}`})
	want := "tfwarden " + version
	if got := r.run(r.command(binary, "--version")); got != want {
		t.Errorf("--version printed %q, want %q", got, want)
	}
	out := r.run(r.command(binary, "plan", "--tool-path", projectPath(t, ".tools/bin/terraform")))
	wantText(t, "the plan", out, "terraform_data.web", "1 to add")
}
