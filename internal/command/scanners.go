package command

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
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

// loadScanners reads the files of the sarif input. A finding that might deny a plan, and has no place, is an error.
func loadScanners(s *setup) (gate.Scanners, error) {
	results, err := readSarifs(s.dir, s.options.Sarif)
	if err != nil {
		return gate.Scanners{}, err
	}
	scanners := gate.Scanners{Tree: s.tree, Resolve: linkResolver(s.dir)}
	if s.options.SarifDeny != SarifDenyNone {
		scanners.DenyAt = s.options.SarifDeny
	}
	exists := func(wantDir bool) func(string) (string, bool) {
		return func(name string) (string, bool) {
			info, err := os.Stat(s.dir.Abs(name))
			return scanners.Resolve(name), err == nil && info.IsDir() == wantDir
		}
	}
	finder := sarif.Finder{
		Dirs:      slices.Concat([]string{".", s.change.Checkout.Folder}, plannedDirs(s.options, s.change.Checkout.Folder)),
		Exists:    exists(false),
		DirExists: exists(true),
	}
	byDir, lost := finder.Place(results)
	scanners.ByDir = byDir
	severe := slices.DeleteFunc(slices.Clone(lost), func(found sarif.Result) bool { return !scanners.Denies(found.Level) })
	if len(severe) > 0 {
		return gate.Scanners{}, fmt.Errorf("`sarif-deny` cannot judge %s", describeLost(severe))
	}
	if len(lost) > 0 {
		s.notices.Warnf("`sarif` has %s", describeLost(lost))
	}
	return scanners, nil
}

// describeLost quotes no message, since the secrets to scrub from one are known only with a plan.
func describeLost(lost []sarif.Result) string {
	const maxNamed = 5
	var rules, files []string
	for _, found := range lost {
		rules = append(rules, found.Rule)
		files = append(files, cmp.Or(found.URI, "no file"))
	}
	slices.Sort(rules)
	slices.Sort(files)
	return prose.Plural(len(lost), "finding") + " that cannot be tied to a resource: " +
		prose.Codes(slices.Compact(rules), maxNamed) + " in " + prose.Codes(slices.Compact(files), maxNamed) +
		". Scan the configuration's own files, not a plan or downloaded modules. " +
		"Run the scanner in the job's workspace, and write the SARIF file in the directory where it runs"
}

// linkResolver spells a path from dir without its symbolic links, since a scanner may name a file by either end of one.
func linkResolver(dir workdir.Dir) func(string) string {
	top, err := filepath.EvalSymlinks(dir.Path)
	if err != nil {
		top = dir.Path
	}
	return func(file string) string {
		target, err := filepath.EvalSymlinks(dir.Abs(file))
		if err != nil {
			return file
		}
		return workdir.Relative(top, target)
	}
}

func readSarifs(dir workdir.Dir, globs []string) ([]sarif.Result, error) {
	var results []sarif.Result
	for _, glob := range globs {
		files, err := findSarif(dir, glob)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			name := workdir.Relative(dir.Path, file)
			more, err := readSarif(file)
			if err != nil {
				return nil, fmt.Errorf("read %s: %w", prose.Code(name), workdir.Cause(err))
			}
			for _, found := range more {
				found.WrittenIn = path.Dir(name)
				results = append(results, found)
			}
		}
	}
	return results, nil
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
