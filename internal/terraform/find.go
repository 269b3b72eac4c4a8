package terraform

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/tfwarden/tfwarden/internal/env"
)

// OnPath returns every program of that name on the PATH of environ, in order.
// Relative entries would lead into the repository, and are passed over.
func OnPath(name Name, environ []string) []string {
	var found []string
	for _, dir := range filepath.SplitList(env.Get(environ, "PATH")) {
		path := filepath.Join(dir, string(name))
		if filepath.IsAbs(path) && IsProgram(path) && !slices.Contains(found, path) {
			found = append(found, path)
		}
	}
	return found
}

// IsProgram reports whether path is an executable file.
func IsProgram(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}
