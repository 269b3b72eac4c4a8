package flows

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/terraform"
	"github.com/tfwarden/tfwarden/internal/test/fakemirror"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// mirrored is a world whose PATH is one empty folder and git, and whose every
// download would come from a mirror.
type mirrored struct {
	*world
	mirror *fakemirror.Server
	bin    string
}

func (w *world) mirrored() *mirrored {
	m := &mirrored{world: w, mirror: fakemirror.New(w), bin: w.TempDir()}
	m.program(filepath.Join(m.bin, "git"), "#!/bin/sh\nexec "+w.exec(w.origin, "sh", "-c", "command -v git")+` "$@"`)
	w.env["PATH"] = m.bin
	w.env["TFWARDEN_MIRROR_KEY"] = m.mirror.Key
	return m
}

func (m *mirrored) program(path, text string) string {
	m.Helper()
	testkit.Write(m, path, text)
	if err := os.Chmod(path, 0o755); err != nil {
		m.Fatal(err)
	}
	return path
}

func (m *mirrored) link(target, path string) {
	m.Helper()
	if err := os.Symlink(target, path); err != nil {
		m.Fatal(err)
	}
}

// plan leaves the choice of the tool open.
func (m *mirrored) plan(inputs with, env map[string]string) *step {
	m.Helper()
	e := m.on("workflow_dispatch")
	all := with{"tool": "", "tool-mirror": m.mirror.PrivateURL}
	e.env = env
	maps.Copy(all, inputs)
	s := m.run(e, all)
	lacks(m, s.shown(), fakemirror.Password)
	return s
}

var versionFile = map[string]string{"terraform": ".terraform-version", "tofu": ".opentofu-version"}

func TestToolIsDownloadedOnceForAJob(t *testing.T) {
	withBothTools(t, func(w *world) {
		m := w.mirrored()
		version := m.mirror.AddReal(w.tool)
		title := terraform.Name(w.tool).Title()
		m.mirror.Add(w.tool, "9.0.0", nil, fakemirror.Sound)
		m.program(filepath.Join(m.bin, w.tool), "#!/bin/sh\necho "+title+" v1.6.0")
		w.commit(files{versionFile[w.tool]: version + "\r\n", "envs/a/main.tf": data("a", "a"), "envs/b/main.tf": data("b", "b")})
		job := map[string]string{"RUNNER_TEMP": w.TempDir()}

		s := m.plan(with{"working-directory": "envs/*"}, job).passes("to-add=2")
		contains(w, s.log, "Using "+title+" "+version+" downloaded from `"+m.mirror.URL, "version: `"+version+"` from `"+versionFile[w.tool]+"`")

		// The next step of the job asks the mirror nothing.
		before := len(m.mirror.Requests())
		contains(w, m.plan(with{"working-directory": "envs/a"}, job).passes("to-add=1").log, "from the cache")
		if later := m.mirror.Requests()[before:]; len(later) > 0 {
			w.Errorf("a cached version cost requests: %v", later)
		}

		// A local module's constraint keeps the newest release out.
		w.commit(files{
			versionFile[w.tool]: "", "envs/a/main.tf": `module "m" { source = "../../m" }`, "key.asc": m.mirror.Key,
			"m/main.tf": `terraform { required_version = ">= 1.7, < 9" }`,
		})
		job["TFWARDEN_MIRROR_KEY"] = "key.asc"
		s = m.plan(with{"working-directory": "envs/a"}, job).passes()
		contains(w, s.log, title+" "+version+" from the cache (tool: found on PATH; version: `>= 1.7, < 9` from `required_version`)")
		if n := m.mirror.Downloads(); n != 1 {
			w.Errorf("%d downloads, want 1", n)
		}
	})
}

func TestToolOnPathThatFitsIsUsed(t *testing.T) {
	m := withOneTool(t).mirrored()
	asked := filepath.Join(m.TempDir(), "asked")
	m.program(filepath.Join(m.bin, "terraform"), "#!/bin/sh\nexit 1") // a shim with nothing behind it
	m.program(filepath.Join(m.bin, "tofu"), fmt.Sprintf("#!/bin/sh\n[ \"$*\" != version ] || echo once >>'%s'\nexec '%s' \"$@\"", asked, testkit.Tool(t, "tofu")))
	m.commit(files{"a/main.tf": `terraform { required_version = ">= 1.6" }`, "b/main.tf": data("b", "b")})

	contains(t, m.plan(with{"working-directory": "a\nb"}, nil).passes("to-add=1").log, "from PATH (tool: found on PATH; version: any)")
	if got := testkit.Read(t, asked); got != "once\n" || len(m.mirror.Requests()) > 0 {
		t.Errorf("inspected %q, and requested %v", got, m.mirror.Requests())
	}
}

func TestToolThatCannotBeHad(t *testing.T) {
	m := withOneTool(t).mirrored()
	m.mirror.Add("terraform", "1.9.1", nil, fakemirror.BadSignature)
	m.mirror.Add("terraform", "1.9.2", nil, fakemirror.BadChecksum)
	m.commit(files{"main.tf": data("a", "a"), ".terraform-version": "1.9.1"})
	given := testkit.Tool(t, "terraform")

	m.plan(nil, nil).fails("init").says("The signature check failed", "1.9.1 from .terraform-version")
	m.plan(with{"tool-version": "latest"}, nil).fails("init").says("Download Terraform 1.9.2", "The checksum check failed")
	m.plan(with{"tool-version": "1.9.3"}, nil).fails("init").says("404 Not Found")
	m.plan(with{"tool-version": "1.8"}, nil).fails("init").says("No release of Terraform")
	m.plan(with{"tool-version": "0.14.11"}, nil).fails("input").says("too old")
	m.plan(with{"tool-version": "newest"}, nil).fails("input").says("tool-version holds no version")
	m.plan(nil, map[string]string{"TFWARDEN_MIRROR_KEY": "nowhere.asc"}).fails("input").says("TFWARDEN_MIRROR_KEY is neither")
	m.plan(with{"tool-path": given}, nil).fails("input").says("does not fit 1.9.1 from .terraform-version")
	m.plan(with{"tool-path": given, "tool": "tofu"}, nil).fails("input").says("but tool is tofu")
}

func TestToolBehindTheSetupActionsWrapper(t *testing.T) {
	withBothTools(t, func(w *world) {
		m := w.mirrored()
		dir := w.TempDir()
		wrapper := m.program(filepath.Join(dir, w.tool), fmt.Sprintf(
			"#!/usr/bin/env node\nconst cli = [process.env.%s_CLI_PATH, `%s-bin`].join(path.sep);\n", strings.ToUpper(w.tool), w.tool))
		m.link(wrapper, filepath.Join(m.bin, w.tool))
		w.commit(files{"main.tf": data("a", "a")})
		ways := []with{nil, {"tool-path": wrapper}}

		for _, inputs := range ways {
			m.plan(inputs, nil).fails("input").says("is the wrapper script of setup-", w.tool+"_wrapper: false")
		}
		m.link(testkit.Tool(w, w.tool), wrapper+"-bin")
		for _, inputs := range ways {
			m.plan(inputs, nil).passes("exitcode=2", "to-add=1")
		}
	})
}
