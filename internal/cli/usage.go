package cli

import (
	"fmt"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"github.com/tfwarden/tfwarden/internal/command"
)

const (
	helpIndent = "        "
	helpWidth  = 80
)

func usage() string {
	var b strings.Builder
	b.WriteString("tfwarden guards Terraform and OpenTofu changes.\n\nUsage: tfwarden COMMAND [--input VALUE]...\n\nCommands:\n")
	for _, c := range command.Table() {
		fmt.Fprintf(&b, "  %-7s %s\n", c.Name, c.Help)
	}
	b.WriteString("\nInputs (a list repeats its flag):\n")
	for _, in := range inputs(&command.Options{})[1:] {
		help := strings.ReplaceAll(in.help, "`", "")
		if in.fallback != "" && in.fallback != "false" {
			help += " Default: " + in.fallback
		}
		if in.into.secret {
			help += " Also read from " + secretVariable(in.name) + "."
		}
		fmt.Fprintf(&b, "  %s\n%s", strings.TrimSpace("--"+in.name+" "+in.into.placeholder), paragraph(help))
	}
	b.WriteString(`
Other flags:
  --format text|markdown|json
        What goes to standard output. Progress goes to standard error.
  --help, --version

Exit status: 0 passed, 1 error, 2 drift with --fail-on-drift, 3 denied or apply refused.
`)
	return b.String()
}

// paragraph wraps and indents the help of a flag.
func paragraph(text string) string {
	wrapped := wordwrap.WrapString(text, helpWidth-uint(len(helpIndent)))
	return helpIndent + strings.ReplaceAll(wrapped, "\n", "\n"+helpIndent) + "\n"
}
