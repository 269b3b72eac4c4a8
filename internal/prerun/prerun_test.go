package prerun

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/env"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

func script(t *testing.T, text string) Script {
	return Script{Text: text, Dir: workdir.Dir{Path: t.TempDir()}, Environ: []string{"PATH=/bin", "KEPT=1", "OLD=1"}, Temp: t.TempDir()}
}

func TestAScriptReturnsItsEnvironmentAndSecrets(t *testing.T) {
	s := script(t, "echo OLD=2 >> $GITHUB_ENV\r\nprintf 'TEXT<<END\\na\\nb\\nEND\\n' >> $GITHUB_ENV\n"+
		"echo tools >> $GITHUB_PATH\necho ::add-mask::50%25-off\necho done")
	outcome, err := Run(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"KEPT": "1", "OLD": "2", "TEXT": "a\nb", "PATH": s.Dir.Path + "/tools:/bin", "GITHUB_ENV": ""} {
		if got := env.Get(outcome.Environ, name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if outcome.Output != "done\n" || !slices.Equal(outcome.Masks, []string{"50%25-off", "50%-off"}) {
		t.Errorf("got %+v", outcome)
	}
	if left, _ := os.ReadDir(s.Temp); len(left) > 0 {
		t.Errorf("files were left: %v", left)
	}
}

func TestAScriptThatFailsStillDeclaresItsSecrets(t *testing.T) {
	for text, want := range map[string]string{
		"exit 7":                           "ended with exit status 7",
		"echo lost-value >> $GITHUB_ENV":   "line 2 of `$GITHUB_ENV` sets no variable",
		"echo 'OPEN<<END' >> $GITHUB_ENV":  "does not end",
		"PATH=/nowhere; kubectl get nodes": "`kubectl` is not installed",
	} {
		outcome, err := Run(t.Context(), script(t, "echo DB_PASSWORD=made-up >> $GITHUB_ENV\n"+text))
		if result.ReasonOf(err, "") != result.ReasonInit || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "lost-value") {
			t.Errorf("%s: got %v", text, err)
		}
		if !slices.Contains(outcome.Exported, "DB_PASSWORD=made-up") {
			t.Errorf("%s: exported %q", text, outcome.Exported)
		}
	}
}
