package install

import (
	"regexp"
	"strings"

	"github.com/tfwarden/tfwarden/internal/terraform"
)

// Pin is what a version file asks of one tool.
type Pin struct {
	Tool     terraform.Name
	Version  string // as it is written
	File     string
	Distance int // how many folders above the root
}

var (
	toolOfVersionFile = map[string]terraform.Name{".terraform-version": terraform.Terraform, ".opentofu-version": terraform.Tofu}
	toolOfASDFPlugin  = map[string]terraform.Name{"terraform": terraform.Terraform, "opentofu": terraform.Tofu, "tofu": terraform.Tofu}

	// Versions are ASCII, so this also reads the UTF-16 that PowerShell's `>` writes.
	encoding = strings.NewReplacer("\xef\xbb\xbf", "", "\xff\xfe", "", "\xfe\xff", "", "\x00", "")
)

// ParsePins reads a version file, which is known by its base name. It leaves
// File and Distance to the caller.
func ParsePins(name string, content []byte) []Pin {
	var pins []Pin
	for line := range strings.Lines(encoding.Replace(string(content))) {
		line, _, _ = strings.Cut(line, "#")
		fields := strings.Fields(line)
		switch {
		case len(fields) > 0 && toolOfVersionFile[name] != "":
			return []Pin{{Tool: toolOfVersionFile[name], Version: strings.TrimSpace(line)}}
		case len(fields) > 1 && toolOfASDFPlugin[fields[0]] != "":
			pins = append(pins, Pin{Tool: toolOfASDFPlugin[fields[0]], Version: fromASDF(fields[1])})
		}
	}
	return pins
}

// fromASDF respells a version of .tool-versions in tfenv's terms.
func fromASDF(text string) string {
	if prefix, ok := strings.CutPrefix(text, "latest:"); ok {
		return "latest:^" + regexp.QuoteMeta(strings.TrimSuffix(prefix, ".")) + `\b`
	}
	if text == "system" {
		return ""
	}
	return text
}
