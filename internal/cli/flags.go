package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/tfwarden/tfwarden/internal/command"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/suggest"
)

// invocation is a parsed command line.
type invocation struct {
	given
	format  format
	version bool
}

type format string

const (
	formatText     format = "text"
	formatMarkdown format = "markdown"
	formatJSON     format = "json"
)

// parseFlags reads COMMAND [--input VALUE]... For --help the error is flag.ErrHelp.
func parseFlags(args []string) (invocation, error) {
	inv := invocation{given: given{values: map[string][]string{}, flags: true}, format: formatText}
	flags := flag.NewFlagSet("tfwarden", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.Func("format", "", choice(&inv.format, formatText, formatMarkdown, formatJSON).set)
	flags.BoolVar(&inv.version, "version", false, "")

	var names []string
	switches := map[string]bool{}
	for _, in := range inputs(&command.Options{}) {
		names = append(names, in.name)
		define := flags.Func
		if in.into.placeholder == "" {
			define, switches[in.name] = flags.BoolFunc, true
		}
		define(in.name, "", func(v string) error {
			inv.values[in.name] = append(inv.values[in.name], v)
			return nil
		})
	}

	for args = joinSwitches(args, switches); ; args = flags.Args()[1:] {
		if err := flags.Parse(args); err != nil {
			if name, ok := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); ok {
				err = fmt.Errorf("there is no flag %s.%s", prose.Code("--"+name), suggest.Sentence(name, names))
			}
			return inv, err
		}
		switch word := flags.Arg(0); {
		case flags.NArg() == 0 && len(inv.values["command"]) == 0 && !inv.version:
			return inv, errors.New("no command was given")
		case flags.NArg() == 0:
			return inv, nil
		case word == "help":
			return inv, flag.ErrHelp
		case word == "version":
			inv.version = true
		case len(inv.values["command"]) > 0:
			// The word is not quoted: it may be part of a secret that lost its quotes.
			return inv, errors.New("there is more than one argument without a flag. A list repeats its flag, and a value with spaces needs quotes")
		default:
			inv.values["command"] = []string{word}
		}
	}
}

// joinSwitches turns --lock false into --lock=false. Package flag would read
// the first as --lock=true.
func joinSwitches(args []string, switches map[string]bool) []string {
	var joined []string
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if strings.HasPrefix(arg, "-") && switches[strings.TrimLeft(arg, "-")] && i+1 < len(args) {
			if _, ok := booleans[strings.ToLower(args[i+1])]; ok || args[i+1] == "" {
				i++
				arg += "=" + args[i]
			}
		}
		joined = append(joined, arg)
	}
	return joined
}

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
		fmt.Fprintf(&b, "  %s\n%s", strings.TrimSpace("--"+in.name+" "+in.into.placeholder), wrap(help, "        "))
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

func wrap(text, indent string) string {
	wrapped, line := "", indent
	for word := range strings.FieldsSeq(text) {
		if len(line)+len(word) > 80 && line != indent {
			wrapped, line = wrapped+strings.TrimSuffix(line, " ")+"\n", indent
		}
		line += word + " "
	}
	return wrapped + strings.TrimSuffix(line, " ") + "\n"
}
