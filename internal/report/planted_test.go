package report_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/test/planted"
)

// The flows play the same plans through every channel, but fewer of them.
func TestSecretsAreHiddenAndNothingElse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		drawn := planted.Draw(t)
		for _, command := range []result.Command{result.CommandPlan, result.CommandDrift} {
			run := judged(t, command, drawn.JSON)
			var file bytes.Buffer
			if err := run.Encode(&file); err != nil {
				t.Fatal(err)
			}
			comment := report.Markdown(run, report.CommentBytes)
			shown := planted.Decoded(fmt.Sprint(&file, comment, report.Text(run, true), report.Annotations(run)))
			for _, secret := range drawn.Secrets {
				if strings.Contains(shown, secret) {
					t.Fatalf("%s shows %q:\n%s\nof %s", command, secret, comment, drawn.JSON)
				}
			}
			for _, text := range drawn.Readable {
				if !strings.Contains(comment, text) {
					t.Fatalf("%s hides %q:\n%s\nof %s", command, text, comment, drawn.JSON)
				}
			}
		}
	})
}
