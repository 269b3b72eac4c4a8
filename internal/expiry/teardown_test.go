package expiry_test

import (
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/expiry"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestWhatATeardownMayDestroy(t *testing.T) {
	const unrecorded = "no record of an environment"
	due := by(app, record(1, "aa", 0))
	renewed := by(app, record(1, "aa", time.Hour))
	successor := by(app, record(2, "aa", time.Hour))

	for name, c := range map[string]struct {
		pull     expiry.PullRequest
		other    expiry.PullRequest
		isEdited bool
		keptFor  int
		err      string
	}{
		"expired":                            {pull: open(1, due)},
		"closed":                             {pull: closed(1, renewed)},
		"closed, whatever its record says":   {pull: closed(1, damaged("aa")), isEdited: true},
		"never a temporary environment":      {pull: expiry.PullRequest{Number: 1, IsOpen: true}},
		"only a stranger says that it was":   {pull: expiry.PullRequest{Number: 1, Thread: threadOf(1, by("stranger", record(1, "bb", 0)))}},
		"shared with a closed pull request":  {pull: closed(1, due), other: closed(2, successor)},
		"shared with an expired environment": {pull: closed(1, due), other: open(2, by(app, record(2, "aa", 0)))},

		"renewed or reopened":       {pull: open(1, renewed), keptFor: 1},
		"shared with a live one":    {pull: closed(1, due), other: open(2, successor), keptFor: 2},
		"torn down, and taken over": {pull: closed(1, by(app, tornDown(record(1, "aa", 0)))), other: open(2, successor), keptFor: 2},
		"never applied, and shared": {pull: expiry.PullRequest{Number: 1}, other: open(2, successor), keptFor: 2},

		"edited":                  {pull: open(1, due), isEdited: true, err: "someone edited"},
		"damaged":                 {pull: open(1, damaged("aa")), err: "damaged"},
		"another state is listed": {pull: closed(1, by(app, record(1, "bb", 0))), err: unrecorded},
		"its comment is deleted":  {pull: open(1), err: unrecorded},
		"already torn down":       {pull: open(1, by(app, tornDown(record(1, "aa", 0)))), err: unrecorded},
	} {
		t.Run(name, func(t *testing.T) {
			teardown := expiry.Teardown{
				Location:    "aa",
				PullRequest: c.pull,
				Others:      []expiry.PullRequest{c.other},
				Edited:      map[int64]bool{100: c.isEdited},
				Now:         now,
			}
			keptFor, err := teardown.KeptFor()
			testkit.Equal(t, keptFor, c.keptFor)
			if c.err == "" {
				testkit.NoError(t, err)
				return
			}
			testkit.WantError(t, err, c.err)
		})
	}
}
