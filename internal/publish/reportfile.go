package publish

import (
	"bytes"
	"path/filepath"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// ReportsDir is where a run leaves what a workflow may upload. It is not hidden,
// because upload-artifact leaves hidden files out.
func ReportsDir(dir workdir.Dir) string { return filepath.Join(dir.Top(), "tfwarden-reports") }

// ReportFile is the result as JSON, under a name that no other job of a matrix uses.
type ReportFile struct {
	Command result.Command // the one that was run, which a merged report does not say
	RunID   string         // from Identity.ID
	Dir     workdir.Dir
}

// write returns the file's path as an output names it.
func (f ReportFile) write(run *result.Run) (string, error) {
	names := []string{string(f.Command), f.RunID}
	for i := range run.Roots {
		names = append(names, run.Roots[i].Name)
	}
	path := filepath.Join(ReportsDir(f.Dir), string(f.Command)+"-"+review.ID(names...)+".json")
	var data bytes.Buffer
	if err := run.Encode(&data); err != nil {
		return "", err
	}
	if err := workdir.WriteFile(path, data.Bytes(), 0o644); err != nil {
		return "", err
	}
	return f.Dir.FromTop(path), nil
}
