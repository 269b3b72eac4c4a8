package sarif

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Finder finds the files that results are in. Scanners differ in what their paths are relative to, and an absolute one
// is the runner's, which the action's container has elsewhere.
type Finder struct {
	// Dirs are those that a scanner may have run in, from the directory of the run.
	Dirs []string
	// Exists returns the one spelling that a file has, if it is there.
	Exists func(file string) (spelling string, ok bool)
	// DirExists is Exists for a directory.
	DirExists func(dir string) (spelling string, ok bool)
}

// file returns "" for a result whose path names no file, or several that are as likely.
func (f Finder) file(r Result) string {
	for _, candidates := range f.readings(r) {
		switch matches := f.existing(candidates); len(matches) {
		case 0:
		case 1:
			return matches[0]
		default:
			return ""
		}
	}
	return ""
}

// inModule returns the path of a result that is about a module as a whole, or "" if its directory is not there.
// The file need not be: TFLint reports what a module lacks in the file where it would like to see it.
func (f Finder) inModule(r Result) string {
	for _, candidate := range slices.Concat(f.readings(r)...) {
		if dir, ok := f.DirExists(path.Dir(candidate)); ok {
			return path.Join(dir, path.Base(candidate))
		}
	}
	return ""
}

// readings returns the paths that a result may mean, in groups of equally likely ones, the likeliest first.
func (f Finder) readings(r Result) [][]string {
	file := pathOf(r.URI)
	if file == "" {
		return nil
	}
	besideSarif := path.Join(cmp.Or(r.WrittenIn, "."), file)
	inDirs := under(f.Dirs, file)
	switch base := pathOf(r.Base); {
	case path.IsAbs(file): // or relative with a slash before it, as Checkov writes some
		return [][]string{{file}, fromWorkspace(file), append(tails(file), besideSarif), inDirs}
	case base != "":
		// Only the base is shortened: Trivy's acme/vpc/aws/main.tf is a downloaded module's, and not ./main.tf.
		whole := path.Join(base, file)
		return [][]string{{whole}, fromWorkspace(whole), under(append(tails(base), "."), file), {besideSarif}, inDirs}
	}
	return [][]string{{besideSarif}, inDirs}
}

func (f Finder) existing(candidates []string) []string {
	var matches []string
	for _, candidate := range candidates {
		found, ok := f.Exists(candidate)
		if ok && !slices.Contains(matches, found) {
			matches = append(matches, found)
		}
	}
	return matches
}

func under(dirs []string, file string) []string {
	var files []string
	for _, dir := range dirs {
		files = append(files, path.Join(dir, file))
	}
	return files
}

// workspaces match the workspace of a hosted runner, a self-hosted one, a job's container and an action's container.
// The runners have it at NAME/NAME, after the repository.
var workspaces = regexp.MustCompile(`^(?:.*?/(?:work|_work|__w)/([^/]+)/([^/]+)|/github/workspace)/(.+)`)

// fromWorkspace returns what follows the workspace in an absolute path, if it shows where that ends.
func fromWorkspace(file string) []string {
	parts := workspaces.FindStringSubmatch(file)
	if parts == nil || parts[1] != parts[2] {
		return nil
	}
	return []string{parts[3]}
}

// tails returns a path, and what is left of it after each slash.
func tails(name string) []string {
	rest := path.Clean(name)
	all := []string{rest}
	for strings.Contains(rest, "/") {
		_, rest, _ = strings.Cut(rest, "/")
		all = append(all, rest)
	}
	return all
}

func pathOf(uri string) string {
	uri = strings.ReplaceAll(uri, `\`, "/")
	if parsed, err := url.Parse(uri); err == nil && (parsed.Scheme == "" || parsed.Scheme == "file") && parsed.RawQuery+parsed.Fragment == "" {
		return parsed.Path
	}
	return uri
}
