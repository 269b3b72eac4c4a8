package command

import (
	"fmt"
	"os"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfwarden/tfwarden/internal/gate"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/sarif"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// SarifDenyNone is the sarif-deny that denies nothing.
const SarifDenyNone result.Level = "none"

// loadScanners reads the files of the sarif input.
func loadScanners(s *setup) (gate.Scanners, error) {
	var results []sarif.Result
	for _, glob := range s.options.Sarif {
		files, err := findSarif(s.dir, glob)
		if err != nil {
			return gate.Scanners{}, err
		}
		for _, file := range files {
			more, err := readSarif(file)
			if err != nil {
				return gate.Scanners{}, fmt.Errorf("read %s: %w", prose.Code(workdir.Relative(s.dir.Path, file)), workdir.Cause(err))
			}
			results = append(results, more...)
		}
	}
	exists := func(file string) (string, bool) {
		info, err := os.Stat(s.dir.Abs(file))
		return s.dir.Clean(file)[0], err == nil && !info.IsDir()
	}
	scannedIn := slices.Concat([]string{".", s.change.Checkout.Folder}, plannedDirs(s.options, s.change.Checkout.Folder))
	byDir, warning := sarif.Place(results, scannedIn, exists)
	if warning != "" {
		s.notices.Warnf("%s", warning)
	}
	scanners := gate.Scanners{Tree: s.tree, ByDir: byDir}
	if s.options.SarifDeny != SarifDenyNone {
		scanners.DenyAt = s.options.SarifDeny
	}
	return scanners, nil
}

func findSarif(dir workdir.Dir, glob string) ([]string, error) {
	if info, err := os.Stat(dir.Abs(glob)); err == nil && !info.IsDir() { // its name may look like a glob
		return []string{dir.Abs(glob)}, nil
	}
	files, err := doublestar.FilepathGlob(dir.Abs(glob), doublestar.WithFilesOnly())
	if err != nil || len(files) == 0 {
		return nil, fmt.Errorf("%s in `sarif` matches no file. Run the scanner in an earlier step, and have it write there", prose.Code(glob))
	}
	return files, nil
}

func readSarif(file string) ([]sarif.Result, error) {
	input, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer input.Close()
	return sarif.Read(input)
}
