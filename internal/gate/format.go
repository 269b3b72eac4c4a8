package gate

import (
	"context"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
)

// Format is the check of fmt-check. It denies a root with unformatted files.
type Format struct{}

// Stage implements Check.
func (Format) Stage() Stage { return AfterInit }

// Run implements Check.
func (Format) Run(ctx context.Context, subject Subject) (Findings, error) {
	files, err := subject.Unformatted(ctx)
	if err != nil || len(files) == 0 {
		return Findings{}, err
	}
	denial := "`fmt-check` found " + prose.Plural(len(files), "unformatted file") + ". Run `" + string(subject.Tool) + " fmt` and commit."
	findings := Findings{Denials: []string{denial}}
	for _, file := range files {
		findings.Violations = append(findings.Violations, result.Violation{
			Deny: true, Tool: "fmt", Rule: "Not formatted", Message: "`" + string(subject.Tool) + " fmt` would change it.", Source: subject.Source(file, 0, 0),
		})
	}
	return findings, nil
}
