package result_test

import (
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestADamagedReportIsRefused(t *testing.T) {
	stored := testkit.Read(t, testkit.Path("testdata/formats/report-v1.json"))
	for text, want := range map[string]string{
		stored[:len(stored)/2]: "not a whole tfwarden report",
		"{}":                   "not a whole tfwarden report",
		strings.Replace(stored, `"version": 1`, `"version": 2`, 1):               "use one release",
		strings.Replace(stored, `"verdict": "passed"`, `"verdict": "denied"`, 1): "does not follow",
	} {
		if _, err := result.Decode([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzDecode holds that whatever is read as a report can be merged and rendered,
// and that merging never makes it look better.
func FuzzDecode(f *testing.F) {
	f.Add([]byte(testkit.Read(f, testkit.Path("testdata/formats/report-v1.json"))))
	f.Add([]byte(`{"version":1,"verdict":"error","command":"drift","failure":{"reason":"x"},"roots":[{"failure":{},"apply":{"done":[""]},` +
		`"drift":{"findings":[{"class":"changed","diff":[""],"attributes":[{}],"ways_out":[{}]}]},` +
		`"changes":[{"action":"","blocked":true}]},{}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		leg, err := result.Decode(data)
		if err != nil {
			return
		}
		run := &result.Run{Command: leg.Command}
		run.Merge([]result.Leg{{File: "leg", Run: leg}}, nil)
		if run.State() < leg.State() || len(report.Markdown(run, report.CommentBytes)) > report.CommentBytes {
			t.Errorf("%v became %v, or does not fit", leg.State(), run.State())
		}
		report.Text(run, true)
		report.Outputs(run)
		report.Annotations(run)
	})
}
