package tool

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Find returns the binary at path, or else the named tool on the PATH of
// environ. With no name it takes whichever is there, Terraform first.
func Find(ctx context.Context, name Name, path string, environ []string) (Binary, error) {
	for _, candidate := range []Name{Terraform, Tofu} {
		if path == "" && (name == "" || name == candidate) {
			path = lookPath(string(candidate), environ)
		}
	}
	if path == "" {
		return Binary{}, errors.New("neither `terraform` nor `tofu` is on PATH. Install one, or give `tool-path`")
	}
	return Inspect(ctx, path, environ)
}

// lookPath is exec.LookPath for an environment other than our own.
func lookPath(command string, environ []string) string {
	for _, dir := range filepath.SplitList(Getenv(environ, "PATH")) {
		path := filepath.Join(dir, command)
		if info, err := os.Stat(path); err == nil && filepath.IsAbs(path) && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			return path
		}
	}
	return ""
}

// Getenv returns the last value of a variable in environ.
func Getenv(environ []string, name string) string {
	found := ""
	for _, entry := range environ {
		if text, ok := strings.CutPrefix(entry, name+"="); ok {
			found = text
		}
	}
	return found
}
