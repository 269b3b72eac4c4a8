package github_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/github"
	"github.com/tfwarden/tfwarden/internal/test/fakegithub"
	"github.com/tfwarden/tfwarden/internal/test/faults"
)

func TestLabelNamesAreEscaped(t *testing.T) {
	for _, name := range []string{"tfwarden:destroy", "c#d", "c?d", "c/d", "50%", "c d+é", "../c"} {
		t.Run(name, func(t *testing.T) {
			server, client := start(t)
			server.AddLabels(1, "c")
			noError(t, client.AddLabel(t.Context(), 1, github.Label{Name: name, Color: "#b60205", Description: "why"}))
			equal(t, server.DefinedLabels()[1], fakegithub.Label{Name: name, Color: "b60205", Description: "why"})
			equal(t, len(server.Labels(1)), 2)
			for range 2 { // absent the second time
				noError(t, client.RemoveLabel(t.Context(), 1, name))
				equal(t, server.Labels(1), []string{"c"})
			}
		})
	}
}

func TestUnusableLabelNames(t *testing.T) {
	server, client := start(t)
	for _, name := range []string{"", ".", ".."} {
		wantError(t, client.RemoveLabel(t.Context(), 1, name), "label name")
		wantError(t, client.AddLabel(t.Context(), 1, github.Label{Name: name}), "label name")
	}
	equal(t, len(server.Requests()), 0)
	wantError(t, client.AddLabel(t.Context(), 1, github.Label{Name: strings.Repeat("x", 51)}), "422")
}

func TestDefiningALabelIsBestEffort(t *testing.T) {
	server, client := start(t)
	server.Faults.Inject(faults.Rule{Method: http.MethodPost, Path: "/infra/labels", Kind: faults.ErrorBefore, Always: true})
	noError(t, client.AddLabel(t.Context(), 1, github.Label{Name: "drift", Color: "b60205"}))
	equal(t, server.Labels(1), []string{"drift"})
}
