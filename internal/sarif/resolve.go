package sarif

import (
	"cmp"
	"net/url"
	"path"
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
}

// file returns "" for a result whose path names no file, or several that are as likely.
func (f Finder) file(r Result) string {
	file := pathOf(r.URI)
	if file == "" {
		return ""
	}
	var likely []string
	switch base := pathOf(r.Base); {
	case path.IsAbs(file):
		likely = tails(file)
	case base != "":
		// Only the base is shortened: Trivy's acme/vpc/aws/main.tf is a downloaded module's, and not ./main.tf.
		for _, dir := range tails(base) {
			likely = append(likely, path.Join(dir, file))
		}
	}
	likely = append(likely, path.Join(cmp.Or(r.WrittenIn, "."), file))
	for _, candidate := range likely {
		if found, ok := f.Exists(candidate); ok {
			return found
		}
	}
	return f.onlyOne(file)
}

// onlyOne also takes a relative path that starts with a slash, as Checkov writes some.
func (f Finder) onlyOne(file string) string {
	var matches []string
	for _, dir := range f.Dirs {
		found, ok := f.Exists(path.Join(dir, file))
		if ok && !slices.Contains(matches, found) {
			matches = append(matches, found)
		}
	}
	if len(matches) != 1 {
		return ""
	}
	return matches[0]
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
