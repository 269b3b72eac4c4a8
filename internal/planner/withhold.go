package planner

import (
	"context"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/value"
)

// This file is for the messages that come while not all secrets are known, and so cannot be scrubbed.

// withholdQuotedValues changes what the tool has reported so far.
func withholdQuotedValues(d *WorkingDir, because string) {
	public := publicText(d)
	diagnostics := d.runner.Reported()
	for i := range diagnostics {
		diagnostic := &diagnostics[i]
		diagnostic.Detail = d.secrets.Scrub(diagnostic.Detail)
		summary := secret.WithholdQuoted(diagnostic.Summary, public)
		detail := secret.WithholdQuoted(diagnostic.Detail, public)
		if summary != diagnostic.Summary || detail != diagnostic.Detail {
			diagnostic.Summary = summary
			diagnostic.Detail = strings.TrimSpace(detail + "\n\nValues are withheld, because " + because + ". Run the tool yourself to see them.")
		}
	}
}

// publicText is what a reader of the pull request can see anyway, or would in the plan.
func publicText(d *WorkingDir) string {
	source, _ := d.secrets.ScrubValue(d.code.Text())
	parts := slices.Concat([]string{source}, d.root.VarFiles)
	if d.values.HasUnread {
		return strings.Join(parts, "\n")
	}
	for i := range d.values.Others {
		d.values.Others[i].Walk(func(v *value.Value) bool {
			parts = append(parts, v.Key, v.Text)
			return true
		})
	}
	return strings.Join(parts, "\n")
}

// withholdFromInit is for a failed init, which knows no secrets but those that the root is given.
func withholdFromInit(d *WorkingDir) {
	if d.values.Incomplete {
		withholdQuotedValues(d, "a file of variables does not parse")
	}
	if !slices.ContainsFunc(d.root.BackendConfig, isCredential) {
		return
	}
	diagnostics := d.runner.Reported()
	for i := range diagnostics {
		if diagnostics[i].Summary == "Invalid backend configuration argument" {
			diagnostics[i].Detail = "The backend does not know one of the settings in `backend-config`. Its name is withheld, because it may be " +
				"the part of a credential after a comma. Give such a credential in a file or in the environment."
		}
	}
}

func isCredential(setting string) bool {
	name, _, _ := strings.Cut(setting, "=")
	return secret.Named(name)
}

// withholdAfterDeath is for an apply whose new secrets may have reached no state.
func withholdAfterDeath(ctx context.Context, d *WorkingDir) {
	readState(ctx, d, "") // for those that did
	withholdProviderMessages(d.runner.Reported())
	d.withholdHookOutput()
	withholdQuotedValues(d, "the tool died before it said which are sensitive")
}

// withholdProviderMessages is for an apply whose new secrets could not be read.
func withholdProviderMessages(diagnostics []result.Diagnostic) {
	for i := range diagnostics {
		if diagnostic := &diagnostics[i]; diagnostic.File != "" || diagnostic.Address != "" {
			diagnostic.Summary = "A message that may quote a new secret"
			diagnostic.Detail = ""
		}
	}
}
