package github_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/faults"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestLabelNamesAreEscaped(t *testing.T) {
	for _, name := range []string{"tfwarden:destroy", "c#d", "c?d", "c/d", "50%", "c d+é", "../c"} {
		t.Run(name, func(t *testing.T) {
			server, client := start(t)
			server.AddLabels(1, "c")
			testkit.NoError(t, client.AddLabel(t.Context(), 1, github.Label{Name: name, Color: "#b60205", Description: "why"}))
			testkit.Equal(t, server.DefinedLabels()[1], fakegithub.Label{Name: name, Color: "b60205", Description: "why"})
			testkit.Equal(t, len(server.Labels(1)), 2)
			for range 2 { // absent the second time
				testkit.NoError(t, client.RemoveLabel(t.Context(), 1, name))
				testkit.Equal(t, server.Labels(1), []string{"c"})
			}
		})
	}
}

func TestUnusableLabelNames(t *testing.T) {
	server, client := start(t)
	for _, name := range []string{"", ".", ".."} {
		testkit.WantError(t, client.RemoveLabel(t.Context(), 1, name), "label name")
		testkit.WantError(t, client.AddLabel(t.Context(), 1, github.Label{Name: name}), "label name")
	}
	testkit.Equal(t, len(server.Requests()), 0)
	testkit.WantError(t, client.AddLabel(t.Context(), 1, github.Label{Name: strings.Repeat("x", 51)}), "422")
}

func TestDefiningALabelIsBestEffort(t *testing.T) {
	server, client := start(t)
	server.Faults.Inject(faults.Rule{Method: http.MethodPost, Path: "/infra/labels", Kind: faults.ErrorBefore, Always: true})
	testkit.NoError(t, client.AddLabel(t.Context(), 1, github.Label{Name: "drift", Color: "b60205"}))
	testkit.Equal(t, server.Labels(1), []string{"drift"})
}
