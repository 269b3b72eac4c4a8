package bundle

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// site is a workspace with a root and a module, beside a folder that is no part of it.
type site struct {
	*testing.T
	Dirs
}

func newSite(t *testing.T) site {
	workspace := filepath.Join(t.TempDir(), "workspace")
	s := site{T: t, Dirs: Dirs{
		Workspace: workspace,
		Dir:       filepath.Join(workspace, "root"),
		Modules:   []string{".", "../module"},
		DataDir:   filepath.Join(workspace, "root/.terraform"),
		Ignored:   []string{filepath.Join(workspace, "reports"), filepath.Dir(workspace), ""},
	}}
	s.write("root/main.tf", "module/main.tf", "root/.terraform/modules/m/main.tf", "other/.terraform/modules/m/main.tf", "../outside/old")
	return s
}

func (s site) path(name string) string { return filepath.Join(s.Workspace, name) }

// write gives each file its name as its text.
func (s site) write(names ...string) {
	for _, name := range names {
		testkit.Write(s, s.path(name), name)
	}
}

func (s site) link(name, target string) { testkit.NoError(s, os.Symlink(target, s.path(name))) }

// watch returns once the files' clock, which ticks slowly, has passed the start.
func (s site) watch() *Watcher {
	w := &Watcher{}
	w.Watch(s.Dirs)
	for {
		s.write("../tick")
		if now, _ := stampOf(s.path("../tick")); now.isSince(w.began) {
			return w
		}
	}
}

func (s site) collect(w *Watcher) (files []File, names []string) {
	files, err := w.Collect(s.Dirs)
	testkit.NoError(s, err)
	for _, file := range files {
		names = append(names, filepath.Join(file.Module, file.Path))
	}
	return files, names
}

func keepNothing(string, []byte) error { return nil }

func TestWhatIsCarried(t *testing.T) {
	for name, want := range map[string]bool{
		"root/a.zip":                          true,
		"root/main.tf":                        true,
		"module/b.zip":                        true,
		"c.zip":                               true,
		"root/.terraform/modules/m/d.zip":     true,
		"root/.terraform/e.zip":               true,
		"root/.terraformed.zip":               true,
		"other/.terraform/f.zip":              true,
		"other/.terraform/modules/m/g.zip":    false,
		"root/.terraform/providers/p":         false,
		"root/.terraform/terraform.tfstate":   false,
		"root/.terraform.lock.hcl":            false,
		"root/.terraform.tfstate.lock.info":   false,
		"root/terraform.tfstate.d/blue/state": false,
		".git/index":                          false,
		"reports/plan.json":                   false,
		"../outside/h.zip":                    false,
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			w := s.watch()
			s.write(name)
			files, _ := s.collect(w)
			testkit.Equal(t, len(files) == 1 && string(files[0].Data) == name, want)
			testkit.Equal(t, len(files) == 0, !want)
			testkit.Equal(t, len(w.Missed(s.Dirs, []string{s.path(name)})) == 0, want)
		})
	}
}

func TestAnotherRunsSealedPlanIsNotCarried(t *testing.T) {
	s := newSite(t)
	w := s.watch()
	testkit.Write(t, s.path("other.sealed"), string(seal(t, sample("a"))))
	_, names := s.collect(w)
	testkit.Equal(t, names, nil)
}

func TestABuildArrivesAsItWasLeft(t *testing.T) {
	epoch := time.Unix(0, 0)
	planning := newSite(t)
	applying := newSite(t)
	for _, s := range []site{planning, applying} {
		testkit.Write(t, s.path("version"), "old")
		testkit.NoError(t, os.Chtimes(s.path("version"), epoch, epoch))
	}
	w := planning.watch()
	testkit.Write(t, planning.path("version"), "new")
	testkit.NoError(t, os.Chtimes(planning.path("version"), epoch, epoch))
	planning.write("build/run")
	testkit.NoError(t, os.Chmod(planning.path("build/run"), 0o777))
	testkit.NoError(t, os.Mkdir(planning.path("build/empty"), 0o755))
	planning.link("root/latest", "../build")
	files, names := planning.collect(w)
	testkit.Equal(t, names, []string{"../build", "../build/empty", "../build/run", "latest", "../version"})

	var replaced []string
	keep := func(_ string, data []byte) error {
		replaced = append(replaced, string(data))
		return nil
	}
	for range 2 {
		testkit.NoError(t, applying.Restore(files, keep))
	}
	testkit.Equal(t, replaced, []string{"old"})
	testkit.Equal(t, testkit.Read(t, applying.path("version")), "new")
	info, err := os.Stat(applying.path("root/latest/run"))
	testkit.NoError(t, err)
	testkit.Equal(t, info.Mode(), 0o777)
	testkit.NoError(t, os.Remove(applying.path("build/empty")))
}

func TestAModuleOutsideTheWorkspaceIsWatchedToo(t *testing.T) {
	s := newSite(t)
	s.Modules = append(s.Modules, "../../outside")
	w := s.watch()
	s.write("../outside/fn.zip")
	files, _ := s.collect(w)
	testkit.Equal(t, files, []File{{Module: "../../outside", Path: "fn.zip", Mode: files[0].Mode, Data: []byte("../outside/fn.zip")}})
}

func TestOnlyWhatPlanningWroteOutsideIsMissed(t *testing.T) {
	s := newSite(t)
	s.link("root/out", "../../outside")
	w := s.watch()
	s.write("../outside/new", "root/in")
	texts := []string{"in", "out/old", "out/new", "out/../outside/new", "../../outside/new", "out", "/proc/uptime", "arn:aws:s3:::b/k"}
	testkit.Equal(t, w.Missed(s.Dirs, texts), []string{"out/new", "out/../outside/new", "../../outside/new"})
}

func TestALogThatAPlanOnlyNamesIsNotMissed(t *testing.T) {
	s := newSite(t)
	w := s.watch()
	s.write("../outside/log")
	log, err := os.Open(s.path("../outside/log"))
	testkit.NoError(t, err)
	defer log.Close()
	likeStdout := fmt.Sprintf("/dev/fd/%d", log.Fd())
	testkit.Equal(t, len(w.Missed(s.Dirs, []string{likeStdout})), 0)
	testkit.Equal(t, isSystemPath("/var/log/syslog"), true)
	testkit.Equal(t, isSystemPath("/var/logic/fn.zip"), false)
}

func TestTooMuchIsRefusedUnread(t *testing.T) {
	s := newSite(t)
	w := s.watch()
	s.write("small", "image.tar")
	testkit.NoError(t, os.Truncate(s.path("image.tar"), 5<<30))
	_, err := w.Collect(s.Dirs)
	testkit.WantError(t, err, "at most 1,024 MiB. The largest file is `../image.tar`, with 5,120 MiB")
}

func TestNothingIsRestoredOutsideItsFolder(t *testing.T) {
	for name, files := range map[string][]File{
		"above the workspace":    {{Path: "../../outside/new"}},
		"an absolute path":       {{Path: "/outside/new"}},
		"the workspace itself":   {{Path: "..", Mode: fs.ModeSymlink, Data: []byte("outside")}},
		"git's own":              {{Path: "../.git/config"}},
		"an unknown module":      {{Module: "../../outside", Path: "new"}},
		"above a module":         {{Module: ".", Path: "../../outside/new"}},
		"a link in the checkout": {{Path: "link/new"}},
		"a link in a module":     {{Module: ".", Path: "link/new"}},
		"a link that it carries": {{Path: "made", Mode: fs.ModeSymlink, Data: []byte("../../outside")}, {Path: "made/new"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.link("root/link", "../../outside")
			restoreErr := s.Restore(files, keepNothing)
			_, statErr := os.Stat(s.path("../outside/new"))
			if restoreErr == nil || statErr == nil {
				t.Error("it was written")
			}
		})
	}
}

func TestALinkInAFilesPlaceIsReplacedAndNotFollowed(t *testing.T) {
	s := newSite(t)
	s.link("root/fn.zip", "../../outside/old")
	testkit.NoError(t, s.Restore([]File{{Path: "fn.zip", Mode: 0o644, Data: []byte("zip")}}, keepNothing))
	testkit.Equal(t, testkit.Read(t, s.path("root/fn.zip")), "zip")
	testkit.Equal(t, testkit.Read(t, s.path("../outside/old")), "../outside/old")
}
