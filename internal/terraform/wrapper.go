package terraform

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/tfwarden/tfwarden/internal/prose"
)

// wrappers are the Node.js scripts that the setup actions put in the tools'
// places. They add text to the output and hide exit status 2.
var wrappers = []struct{ action, variable, binary, input string }{
	{action: "setup-opentofu", variable: "TOFU_CLI_PATH", binary: "tofu-bin", input: "tofu_wrapper"},
	{action: "setup-terraform", variable: "TERRAFORM_CLI_PATH", binary: "terraform-bin", input: "terraform_wrapper"},
}

// Unwrap returns the real binary if path leads to a setup action's wrapper, and
// else path itself: other scripts are their users' own business.
func Unwrap(path string) (string, error) {
	script := nodeScript(path)
	var missing error
	for _, w := range wrappers {
		if !bytes.Contains(script, []byte(w.variable)) {
			continue
		}
		target, err := filepath.EvalSymlinks(path)
		binary := filepath.Join(filepath.Dir(target), w.binary)
		if err == nil && IsProgram(binary) {
			return binary, nil
		}
		missing = fmt.Errorf("%s is the wrapper script of `%s`, and `%s` is not beside it. "+
			"Set `%s: false` in that step, or point `tool-path` at the real binary", prose.Code(path), w.action, w.binary, w.input)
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
	shebang, _ := reader.ReadSlice('\n')
	if !bytes.HasPrefix(shebang, []byte("#!")) || !bytes.Contains(shebang, []byte("node")) {
		return nil
	}
	script, _ := io.ReadAll(reader)
	return script
}
