package volatile

import (
	"testing"
	"time"
)

func TestHowAValueLooks(t *testing.T) {
	start := time.Date(2026, 3, 4, 10, 20, 30, 0, time.UTC) // 1772619630
	run := Run{Start: start, End: start.Add(time.Minute), ID: 987654321, Dirs: []string{"/github/workspace", ""}, TempDir: "/tmp/tfwarden-1"}
	for text, want := range map[string]Look{
		"2026-03-04T10:20:30Z":                {Clock, true},
		"built 2026-03-04 10:21":              {Clock, true},
		"app-20260304102030.zip":              {Clock, true},
		"1772619645123456789":                 {Clock, true},
		"2027-03-04T10:20:30Z":                {Clock, true},
		"04 Mar 2026 10:20 UTC":               {Clock, true},
		"Wed, 04 Mar 2026 10:20:30 UTC":       {Clock, true},
		"March 4, 2026 10:20:31":              {Clock, true},
		"04 Mar 2019 10:25 UTC":               {},
		"2026-03-04":                          {Clock, false},
		"app:20260304-0915":                   {Clock, false},
		"2027-01-01T00:00:00Z":                {},
		"2012-10-17":                          {},
		"111122223333":                        {},
		"/github/workspace/build/fn.zip":      {Place, false},
		"/tmp/tfwarden-1/data/modules/a":      {Place, true},
		"/var/log":                            {},
		"arn:aws:iam::111122223333:role/plan": {},

		"arn:aws:sts::111122223333:assumed-role/plan/GitHubActions":                  {Identity, false},
		"arn:aws:sts::111122223333:assumed-role/plan/run-987654321":                  {Identity, true},
		"arn:aws:sts::111122223333:assumed-role/plan/aws-go-sdk-1772619631000000000": {Identity, true},
	} {
		if got := run.Look(text); got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}
