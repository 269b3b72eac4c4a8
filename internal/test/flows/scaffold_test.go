package flows

import (
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

var transcriptDir = flag.String("transcripts", "", "write every step's transcript and log into this folder")

var stepCounts = struct {
	sync.Mutex
	byTest map[string]int
}{byTest: map[string]int{}}

var (
	heartbeatLine = regexp.MustCompile(`(?m)^.*: Still .*\n`)
	logGroups     = regexp.MustCompile(`(?s)::group::.*::endgroup::\n`)
)

// keepTranscript serves the comparison of two versions of the program, step by step.
func (s *step) keepTranscript() {
	if *transcriptDir == "" {
		return
	}
	stepCounts.Lock()
	stepCounts.byTest[s.Name()]++
	name := fmt.Sprintf("%s/%03d", s.Name(), stepCounts.byTest[s.Name()])
	stepCounts.Unlock()

	log := logGroups.ReplaceAllStringFunc(heartbeatLine.ReplaceAllString(s.log, ""), func(groups string) string {
		return strings.Join(slices.Sorted(slices.Values(strings.SplitAfter(groups, "::endgroup::\n"))), "")
	})
	raw := s.rawTranscript() + "-- log --\n" + strings.ReplaceAll(log, s.workspace, "$WORKSPACE")
	testkit.Write(s, filepath.Join(*transcriptDir, name+".txt"), normalise(raw))
	testkit.Write(s, filepath.Join(*transcriptDir, name+".ids"), strings.Join(hexID.FindAllString(raw, -1), "\n"))
}
