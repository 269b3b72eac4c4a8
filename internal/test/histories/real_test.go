package histories

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfwarden/tfwarden/internal/cli"
	"github.com/tfwarden/tfwarden/internal/test/fakebackend"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// comparedSeeds each move a backend and apply three times or more. Between them they have every layout and kind of
// clone, a forced push, a run that goes on after its step, and a manual run.
var comparedSeeds = map[string][]int{"terraform": {80, 1407}, "tofu": {46, 169}}

// TestStandIns plays the same histories in memory and with real git and a real tool. A story has each job's verdict
// and all that it applied.
func TestStandIns(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the real tools, which -short leaves out")
	}
	for tool, seeds := range comparedSeeds {
		for _, seed := range seeds {
			t.Run(fmt.Sprintf("%s/%d", tool, seed), func(t *testing.T) {
				t.Parallel()
				s := forRealTools(plainScripts.Example(seed))
				standIn := inMemory(t)(s)
				actual := play(t, s, newRealMachine(t, tool), t.TempDir())
				if diff := cmp.Diff(outcome(actual), outcome(standIn)); diff != "" {
					t.Errorf("the stand-ins differ (-real +in memory):\n%s", diff)
				}
				t.Log(actual)
			})
		}
	}
}

// forRealTools leaves out what terraform_data cannot do: repeat an id, and fail on demand.
func forRealTools(s script) script {
	s.setting.idsRepeat = false
	for i, m := range s.moves {
		if m.mishap == lastResourceFails || m.mishap == stateRewritten {
			s.moves[i].mishap = laterStepFails
		}
	}
	return s
}

func outcome(w *world) []string {
	lines := slices.Clone(w.story)
	for _, name := range stateNames(w.setting) {
		lines = append(lines, fmt.Sprintf("%s holds %v", name, w.machine.state(name).specs()))
	}
	return lines
}

// realMachine runs git and the tool, with a backend on loopback.
type realMachine struct {
	t       *testing.T
	repo    *workspace
	backend *fakebackend.Server
	environ []string
}

func newRealMachine(t *testing.T, tool string) machine {
	m := realMachine{t: t, repo: &workspace{t: t, dir: t.TempDir()}, backend: fakebackend.New(t)}
	m.environ = []string{
		"INPUT_TOOL=" + tool,
		"PATH=" + filepath.Dir(testkit.Tool(t, tool)) + ":/usr/bin:/bin",
		"HOME=" + t.TempDir(),
		"TF_CLI_CONFIG_FILE=" + testkit.Path(".tools/terraformrc"),
		"CHECKPOINT_DISABLE=1",
		"TF_HTTP_RETRY_MAX=0",
		"HTTPS_PROXY=http://127.0.0.1:1", // a download from the makers' sites must fail, not happen
	}
	m.git(m.repo.dir, "init", "-q", "-b", mainBranch)
	m.git(m.repo.dir, "config", "uploadpack.allowAnySHA1InWant", "true")
	return m
}

func (m realMachine) git(dir string, args ...string) string {
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.test"}, args...)...)
	cmd.Dir = dir
	cmd.Env = m.environ
	out, err := cmd.CombinedOutput()
	if err != nil {
		m.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (m realMachine) origin(*graph) fakegithub.Options { return fakegithub.Options{Git: m.repo.dir} }

func (m realMachine) store(c *commit) string {
	m.repo.hold(c.files)
	m.git(m.repo.dir, "add", "-A")
	args := []string{"commit-tree", m.git(m.repo.dir, "write-tree"), "-m", strconv.Itoa(c.number)}
	for _, parent := range c.parents {
		args = append(args, "-p", parent.sha)
	}
	return m.git(m.repo.dir, args...)
}

func (m realMachine) setBranch(name string, tip *commit) {
	m.git(m.repo.dir, "update-ref", "refs/heads/"+name, tip.sha)
}

func (m realMachine) checkOut(c *clone, _ mishap) cli.Process {
	dir := m.t.TempDir()
	m.git(dir, "init", "-q", "-b", "unborn")
	fetch := []string{"fetch", "-q", "file://" + m.repo.dir}
	if c.shallow {
		fetch = append(fetch, "--depth=1")
	}
	for sha := range c.commits {
		fetch = append(fetch, sha)
	}
	for ref, tip := range c.refs {
		fetch = append(fetch, tip.sha+":"+ref)
	}
	m.git(dir, fetch...)
	m.git(dir, "checkout", "-q", c.head.sha)
	return cli.Process{Dir: dir, Environ: m.environ}
}

func (m realMachine) address(stateName string) string { return m.backend.Address(stateName) }

func (m realMachine) state(name string) state {
	decoded, err := decodeState(m.backend.State(name))
	must(m.t, err)
	return decoded
}

// No history kills the real tool, or gives it a clock.

func (realMachine) locks() map[string]string { return nil }

func (realMachine) stamps() map[string]int { return nil }

func (m realMachine) setState(name string, s state) {
	data, err := encodeState(name, s)
	must(m.t, err)
	m.backend.SetState(name, data)
}
