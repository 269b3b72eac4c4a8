package planner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/preview"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// Feed is the planned outputs of a root that another one reads.
type Feed struct {
	roots.Read
	Planned map[string]plan.Output
}

// Preview plans an initialised root against the feeds. It takes no lock, and leaves no saved plan: one could be applied.
func Preview(ctx context.Context, d *WorkingDir, feeds []Feed) (Planned, error) {
	if err := ctx.Err(); err != nil {
		return Planned{}, err
	}
	if d.unit != nil {
		return previewUnit(ctx, d, feeds)
	}
	folder, err := os.MkdirTemp(d.options.Temp, "preview-")
	if err != nil {
		return Planned{}, err
	}
	defer os.RemoveAll(folder)
	defer os.Remove(d.planFile)
	settings := d.settings
	settings.Dir, err = preview.Build(folder, d.configuration(), d.previewFeeds(feeds))
	if err != nil {
		return Planned{}, err
	}
	runner, err := d.options.Tools.Start(d.binary, settings)
	if err != nil {
		return Planned{}, err
	}
	defer runner.Close()
	inView := *d
	inView.runner = runner
	planned, err := Plan(ctx, &inView, Request{})
	if err != nil {
		return Planned{}, d.firstError(runner.Reported(), err)
	}
	d.previewDiagnostics = runner.Reported()
	planned.Preview = describeFeeds(feeds)
	return planned, nil
}

func (d *WorkingDir) configuration() preview.Root {
	root := preview.Root{Dir: d.path}
	for _, dir := range d.options.Tree.Closure(d.root.Path) {
		for _, file := range d.options.Tree.Module(dir).Paths {
			root.Files = append(root.Files, d.options.Dir.Abs(file))
		}
	}
	return root
}

func (d *WorkingDir) previewFeeds(feeds []Feed) []preview.Feed {
	converted := make([]preview.Feed, len(feeds))
	for i, feed := range feeds {
		converted[i] = preview.Feed{Dir: d.options.Dir.Abs(feed.Dir), Name: feed.Name, Key: feed.Key, HasKey: feed.HasKey, Outputs: feed.Planned}
	}
	return converted
}

// firstError words a failed plan in a line. Plan has withheld the values that a summary quotes.
func (d *WorkingDir) firstError(diagnostics []result.Diagnostic, err error) error {
	at := slices.IndexFunc(diagnostics, func(diagnostic result.Diagnostic) bool { return diagnostic.Error })
	if at < 0 {
		return err
	}
	first := diagnostics[at]
	first.File = d.fromTop(first.File)
	if first.File == "" {
		return errors.New("its plan failed with " + prose.Code(first.Summary))
	}
	return fmt.Errorf("its plan failed with %s at %s", prose.Code(first.Summary), prose.Code(first.Place()))
}

func describeFeeds(feeds []Feed) string {
	var names []string
	for _, feed := range feeds {
		names = append(names, feed.From)
	}
	slices.Sort(names)
	return "It is planned against the outputs that " + prose.Codes(slices.Compact(names), 10) + " will have."
}
