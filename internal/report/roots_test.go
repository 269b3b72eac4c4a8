package report

import (
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/result"
)

func TestTheListedRootsAreALabelledTable(t *testing.T) {
	network := result.Listed{Name: "network", Path: "network"}
	for name, c := range map[string]struct {
		listed         []result.Listed
		text, markdown string
	}{
		"named by their paths": {
			listed:   []result.Listed{network, {Name: "größe:dev", Path: "größe", Layer: 1, DependsOn: []string{"network", "dns"}}},
			text:     "Layer  Root       Depends on\n0      network    none\n1      größe:dev  network, dns\n",
			markdown: "| Layer | Root | Depends on |\n|---|---|---|\n| 0 | `network` | none |\n| 1 | `größe:dev` | `network`, `dns` |\n",
		},
		"with a name and a reason": {
			listed:   []result.Listed{{Name: "prod", Path: "app", Why: "`cfg/a|b` (read by it)"}},
			text:     "Layer  Root  Path  Depends on  Affected by\n0      prod  app   none        cfg/a|b (read by it)\n",
			markdown: "| 0 | `prod` | `app` | none | `cfg/a\\|b` (read by it) |\n",
		},
	} {
		run := &result.Run{Command: result.CommandRoots, Listed: c.listed}
		if got := Text(run, false); !strings.Contains(got, c.text) {
			t.Errorf("%s:\n%s", name, got)
		}
		if got := Markdown(run, CommentBytes); !strings.Contains(got, c.markdown) {
			t.Errorf("%s:\n%s", name, got)
		}
	}
}
