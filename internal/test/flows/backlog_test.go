package flows

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
)

// mergeMany squashes that many pull requests into main, each with a note, and returns their commits.
func (w *world) mergeMany(count int) []string {
	w.Helper()
	before := w.git("rev-parse", "main")
	var stream strings.Builder
	for i := range count {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter test <test@example.test> %d +0000\ndata 4\nnote\n", 1700000000+i)
		if i == 0 {
			fmt.Fprintf(&stream, "from %s\n", before)
		}
		fmt.Fprintf(&stream, "M 100644 inline notes/%d.md\ndata 4\ntext\n", i)
	}
	cmd := exec.Command("git", "-C", w.origin, "fast-import", "--quiet")
	cmd.Stdin = strings.NewReader(stream.String())
	if out, err := cmd.CombinedOutput(); err != nil {
		w.Fatalf("%v: %s", err, out)
	}
	w.git("reset", "-q", "--hard")
	return strings.Fields(w.git("rev-list", "--reverse", before+"..main"))
}

func TestAnApplyFarBehindCostsFewRequests(t *testing.T) {
	w := withOneTool(t)
	w.deployIn("prod", data("a", "0"))
	w.github.AddRun(fakegithub.Run{ID: 10, HeadSHA: w.git("rev-parse", "main"), Conclusion: "success"})
	for i, commit := range w.mergeMany(1200) {
		if i%40 == 0 {
			w.github.Merge(w.github.AddPullRequest(fakegithub.PullRequest{HeadSHA: commit}), commit)
			w.github.AddRun(fakegithub.Run{ID: int64(11 + i), HeadSHA: commit, Conclusion: "failure"})
		}
	}
	landed := w.inRun(w.reviewed(files{"prod/main.tf": data("a", "1")}, changedRoots), 5000)

	// The refusal is the dearer of the two, since it reads every pull request in vain.
	refused := w.apply(landed, plus(changedRoots, "plan-key", planKey)).want(3, "failure-reason=not-reviewed")
	applied := w.apply(landed, changedRoots).passes("to-change=1")
	for _, s := range []*step{refused, applied} {
		t.Logf("%d requests", len(s.requests))
		if len(s.requests) >= 50 {
			t.Errorf("%d requests: %v", len(s.requests), s.requests)
		}
	}
}

func TestAfterManyRedRunsEveryRootIsAffected(t *testing.T) {
	w := withOneTool(t)
	w.commit(files{"a/main.tf": w.root("a"), "b/main.tf": w.root("b")})
	w.github.AddRun(fakegithub.Run{ID: 10, HeadSHA: w.git("rev-parse", "main"), Conclusion: "success"})
	for i, commit := range w.mergeMany(9) {
		w.github.AddRun(fakegithub.Run{ID: int64(11 + i), HeadSHA: commit, Conclusion: "failure"})
	}
	landed := w.inRun(w.open(files{"a/data.tf": data("a", "a")}).merge(), 50)
	listing := plus(changedRoots, "command", "roots")
	w.run(landed, listing).passes().wantRoots("a b").says("were not compared", "fetch-depth: 0")

	full := t.TempDir()
	w.git("clone", "-q", w.origin, full)
	lacks(t, w.runIn(full, landed, listing).passes().wantRoots("a").summary, "were not compared")
}
