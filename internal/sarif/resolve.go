package sarif

import (
	"net/url"
	"path"
	"strings"
)

// Candidates lists the files that a result may be in, the likeliest first, from the directory of the run. dirs are
// those that a scanner may have run in. Scanners differ in what their paths are relative to, and an absolute one is
// the runner's, which the action's container has elsewhere.
func (r Result) Candidates(dirs []string) []string {
	file := pathOf(r.URI)
	if file == "" {
		return nil
	}
	if r.Base != "" && !path.IsAbs(file) {
		file = path.Join(pathOf(r.Base), file)
	}
	var candidates []string
	if !path.IsAbs(file) {
		for _, dir := range dirs {
			candidates = append(candidates, path.Join(dir, file))
		}
		return candidates
	}
	candidates = append(candidates, file)
	for rest := path.Clean(file); strings.Contains(rest, "/"); {
		_, rest, _ = strings.Cut(rest, "/")
		candidates = append(candidates, rest)
	}
	for _, dir := range dirs { // Checkov starts a relative path with a slash
		candidates = append(candidates, path.Join(dir, file[1:]))
	}
	return candidates
}

func pathOf(uri string) string {
	uri = strings.ReplaceAll(uri, `\`, "/")
	if parsed, err := url.Parse(uri); err == nil && (parsed.Scheme == "" || parsed.Scheme == "file") && parsed.RawQuery+parsed.Fragment == "" {
		return parsed.Path
	}
	return uri
}
