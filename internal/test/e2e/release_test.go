//go:build e2e

package e2e

import (
	"archive/tar"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

var pinnedImage = "ghcr.io/tfwarden/tfwarden@sha256:" + strings.Repeat("0123456789abcdef", 4)

// A project is a scratch copy of tfwarden's own working tree, committed and pushed to a scratch origin.
type project struct {
	*repo
	origin string
}

func newProject(t *testing.T) *project {
	t.Helper()
	p := &project{repo: &repo{t: t, dir: t.TempDir(), home: t.TempDir()}, origin: t.TempDir()}
	entries, err := os.ReadDir(projectPath(t, "."))
	must(t, err)
	for _, entry := range entries {
		if !slices.Contains([]string{".git", ".tools", "bin", "dist"}, entry.Name()) {
			p.run(p.command("cp", "-R", projectPath(t, entry.Name()), p.dir))
		}
	}
	p.git("init", "--quiet", "--bare", "--initial-branch=main", p.origin)
	p.git("init", "--quiet", "--initial-branch=main")
	p.git("remote", "add", "origin", p.origin)
	p.commit("Start")
	p.git("push", "--quiet", "origin", "main")
	return p
}

func goSetting(t *testing.T, name string) string {
	t.Helper()
	out, err := exec.Command("go", "env", name).Output()
	must(t, err)
	return strings.TrimSpace(string(out))
}

// releaseCommand prepares a step of .ci/release. It builds from this machine's Go caches, and downloads nothing.
func (p *project) releaseCommand(args ...string) *exec.Cmd {
	cmd := p.command(p.path(".ci/release"), args...)
	cmd.Env = append(cmd.Env, "GOPROXY=off", "GOCACHE="+goSetting(p.t, "GOCACHE"), "GOMODCACHE="+goSetting(p.t, "GOMODCACHE"))
	return cmd
}

func (p *project) release(args ...string) {
	p.t.Helper()
	p.run(p.releaseCommand(args...))
}

func (p *project) refuses(why string, args ...string) {
	p.t.Helper()
	out, err := p.releaseCommand(args...).CombinedOutput()
	if err == nil {
		p.t.Errorf("release %v passed, want a refusal", args)
	}
	wantText(p.t, fmt.Sprint("release ", args), string(out), why)
}

// buildArchive builds this machine's archive and returns its path.
func (p *project) buildArchive(version string) string {
	p.t.Helper()
	p.release("archives", version, runtime.GOOS+"/"+runtime.GOARCH)
	return p.path("dist/" + archiveName(version, runtime.GOOS, runtime.GOARCH))
}

func archiveName(version, goos, goarch string) string {
	return fmt.Sprintf("tfwarden_%s_%s_%s.tar.gz", strings.TrimPrefix(version, "v"), goos, goarch)
}

// stubArchives runs the step archives for every platform with a stand-in for the compiler, whose "binaries" print
// their platform and their version.
func (p *project) stubArchives(version string) {
	p.t.Helper()
	dir := p.t.TempDir()
	must(p.t, os.WriteFile(filepath.Join(dir, "go"), []byte(`#!/bin/sh
while [ "$1" != -o ]; do flags=$1; shift; done
printf '#!/bin/sh\necho %s\n' "$GOOS/$GOARCH ${flags##*=}" >"$2"
`), 0o755))
	cmd := p.releaseCommand("archives", version)
	cmd.Env = append(cmd.Env, "PATH="+dir+":"+os.Getenv("PATH"))
	p.run(cmd)
}

// published runs git in the origin.
func (p *project) published(args ...string) string {
	p.t.Helper()
	return p.git(append([]string{"-C", p.origin}, args...)...)
}

func TestReleaseArchivesCoverEveryPlatform(t *testing.T) {
	p := newProject(t)
	p.stubArchives("v1.2.3")
	p.release("context", "v1.2.3")

	var sums string
	for _, goos := range []string{"darwin", "linux"} {
		for _, goarch := range []string{"amd64", "arm64"} {
			name := archiveName("v1.2.3", goos, goarch)
			build := goos + "/" + goarch + " v1.2.3"
			sums += fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(testkit.Read(t, p.path("dist/"+name)))), name)
			wantText(t, name, p.run(p.command("tar", "-xzOf", "dist/"+name, "tfwarden")), build)
			if goos == "linux" {
				wantText(t, "the image's binary", testkit.Read(t, p.path("dist/image/"+goarch+"/tfwarden")), build)
			}
		}
	}
	if got := testkit.Read(t, p.path("dist/SHA256SUMS")); got != sums {
		t.Errorf("SHA256SUMS is\n%swant\n%s", got, sums)
	}
}

func TestReleaseTagsAPinnedCommit(t *testing.T) {
	p := newProject(t)
	publish := func(version string) {
		t.Helper()
		p.release("check", version)
		p.stubArchives(version)
		p.release("tag", version, pinnedImage)
		p.release("major", version)
	}
	wantSame := func(a, b string) {
		t.Helper()
		if p.published("rev-parse", a) != p.published("rev-parse", b) {
			t.Errorf("%s is not %s", a, b)
		}
	}

	source := p.head()
	publish("v1.9.0")
	first := p.published("rev-parse", "v1.9.0")
	wantSame("v1.9.0^", source)
	wantSame("main", source)
	wantSame("v1", "v1.9.0")
	want := "4\t0\t.github/actions/setup/SHA256SUMS\n1\t1\taction.yml"
	if got := p.published("diff", "--numstat", "main", "v1.9.0"); got != want {
		t.Errorf("the release's commit changes\n%s\nwant\n%s", got, want)
	}
	wantText(t, "the released action.yml", p.published("show", "v1:action.yml"), "\n  image: docker://"+pinnedImage)
	if changed := p.git("status", "--porcelain"); changed != "" {
		t.Errorf("the release changed the checkout:\n%s", changed)
	}

	// A job that is run again makes the same commit. Any other commit is refused.
	p.release("tag", "v1.9.0", pinnedImage)
	p.commit("Later")
	p.refuses("already published", "check", "v1.9.0")
	p.refuses("cannot publish the tag", "tag", "v1.9.0", pinnedImage)

	publish("v1.10.0")
	publish("v1.9.1")
	publish("v0.5.0")
	wantSame("v1", "v1.10.0")
	wantSame("v0", "v0.5.0")
	wantSame("v1.9.0", first)
}

func TestReleaseRefusesBadInput(t *testing.T) {
	p := newProject(t)
	p.refuses("usage", "ship", "v1.2.3")
	for _, version := range []string{"1.2.3", "v1.2", "v01.2.3", "v1.2.3-rc1"} {
		p.refuses("is not a version", "check", version)
	}
	p.refuses("run the step archives first", "context", "v1.2.3")
	p.refuses("run the step tag first", "major", "v1.2.3")

	p.stubArchives("v1.2.3")
	p.refuses("not an image with its digest", "tag", "v1.2.3", "ghcr.io/tfwarden/tfwarden:v1.2.3")
	p.refuses("no SHA256SUMS of v1.2.4", "tag", "v1.2.4", pinnedImage)

	p.write(map[string]string{"action.yml": "runs:\n  using: composite\n", "Dockerfile": "FROM scratch\n"})
	p.commit("Build another way")
	p.refuses("action.yml must have one line", "tag", "v1.2.3", pinnedImage)
	p.refuses("the Dockerfile must have one line", "context", "v1.2.3")

	p.write(map[string]string{"dist/" + archiveName("v1.2.3", "linux", "arm64"): "cut short"})
	p.refuses("do not match SHA256SUMS", "tag", "v1.2.3", pinnedImage)

	if tags := p.published("tag"); tags != "" {
		t.Errorf("refused steps published tags:\n%s", tags)
	}
}

func TestReleaseImageRunsAndIsSmall(t *testing.T) {
	p := newProject(t)
	p.buildArchive("v1.2.3")
	p.release("context", "v1.2.3")

	name := image(t) + "-release"
	engine := func(args ...string) *exec.Cmd { return exec.Command(os.Getenv("TFWARDEN_E2E_ENGINE"), args...) }
	// The layer with Debian's packages comes from the cache that building the Dockerfile left.
	p.run(engine("build", "--network", "host", "--build-arg", "TARGETARCH="+runtime.GOARCH, "--tag", name, p.path("dist/image")))
	t.Cleanup(func() { _ = engine("rmi", "--no-prune", name).Run() })
	wantText(t, "the image's version", p.run(engine("run", "--rm", "--network", "none", name, "--version")), "tfwarden v1.2.3")

	for _, program := range []string{"curl", "python3"} {
		p.run(engine("run", "--rm", "--network", "none", "--entrypoint", program, name, "--version"))
	}

	saved := filepath.Join(t.TempDir(), "image.tar")
	p.run(engine("save", "--output", saved, name))
	size := compressedSize(t, saved)
	t.Logf("the image is %.1f MB compressed", float64(size)/1e6)
	if size >= 100e6 {
		t.Error("the image must stay under 100 MB compressed")
	}
}

// compressedSize gzips each layer of a saved image, as a push does, and adds up the sizes.
func compressedSize(t *testing.T, path string) int64 {
	t.Helper()
	file, err := os.Open(path)
	must(t, err)
	defer file.Close()
	var size byteCount
	for layers := tar.NewReader(file); ; {
		_, err := layers.Next()
		if errors.Is(err, io.EOF) {
			return int64(size)
		}
		must(t, err)
		zipper := gzip.NewWriter(&size)
		_, err = io.Copy(zipper, layers)
		must(t, errors.Join(err, zipper.Close()))
	}
}

type byteCount int64

func (n *byteCount) Write(data []byte) (int, error) {
	*n += byteCount(len(data))
	return len(data), nil
}
