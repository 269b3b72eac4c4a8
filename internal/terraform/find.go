package terraform

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfwarden/tfwarden/internal/env"
	"github.com/tfwarden/tfwarden/internal/prose"
)

// OnPath returns every program of that name on the PATH of environ, in order.
// Relative entries would lead into the repository, and are passed over.
func OnPath(name Name, environ []string) []string {
	var found []string
	for _, dir := range filepath.SplitList(env.Get(environ, "PATH")) {
		if path := filepath.Join(dir, string(name)); filepath.IsAbs(path) && IsProgram(path) && !slices.Contains(found, path) {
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

// wrappers are the Node.js scripts that the setup actions put in the tools'
// places. They add text to the output and hide exit status 2.
var wrappers = []struct{ action, variable, binary, input string }{
	{"setup-opentofu", "TOFU_CLI_PATH", "tofu-bin", "tofu_wrapper"},
	{"setup-terraform", "TERRAFORM_CLI_PATH", "terraform-bin", "terraform_wrapper"},
}

// Unwrap returns the real binary if path leads to a setup action's wrapper, and
// else path itself: other scripts are their users' own business.
func Unwrap(path string) (string, error) {
	script, missing := nodeScript(path), error(nil)
	for _, w := range wrappers {
		if !bytes.Contains(script, []byte(w.variable)) {
			continue
		}
		target, err := filepath.EvalSymlinks(path)
		if binary := filepath.Join(filepath.Dir(target), w.binary); err == nil && IsProgram(binary) {
			return binary, nil
		}
		missing = fmt.Errorf("%s is the wrapper script of `%s`, and `%s` is not beside it. Set `%s: false` in that step, or point `tool-path` at the real binary",
			prose.Code(path), w.action, w.binary, w.input)
	}
	return path, missing
}

// nodeScript returns the text of a Node.js script, and nothing for any other file.
func nodeScript(path string) []byte {
	const maxBytes = 32 << 20 // the wrappers are bundles of a megabyte or so
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	reader := bufio.NewReader(io.LimitReader(file, maxBytes))
	if first, _ := reader.ReadSlice('\n'); !bytes.HasPrefix(first, []byte("#!")) || !bytes.Contains(first, []byte("node")) {
		return nil
	}
	script, _ := io.ReadAll(reader)
	return script
}
