package prerun

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// parseExports reads a GITHUB_ENV file into NAME=value entries. With an error,
// which quotes nothing, it still returns all that it could read: they may be
// secrets that the script has printed.
func parseExports(text string) (entries []string, err error) {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i := 0; i < len(lines); i++ {
		name, delimiter, isBlock := strings.Cut(lines[i], "<<")
		switch {
		case lines[i] == "":
		case strings.Index(name, "=") > 0:
			entries = append(entries, lines[i])
		case isBlock && name != "" && delimiter != "":
			body := lines[i+1:]
			if end := slices.Index(body, delimiter); end >= 0 {
				body = body[:end]
			} else {
				err = cmp.Or(err, fmt.Errorf("the value on line %d of `$GITHUB_ENV` does not end. Put its delimiter on a line of its own", i+1))
			}
			entries = append(entries, name+"="+strings.Join(body, "\n"))
			i += len(body) + 1
		default:
			err = cmp.Or(err, fmt.Errorf("line %d of `$GITHUB_ENV` sets no variable. Write `NAME=value`, or `NAME<<END` for several lines", i+1))
		}
	}
	return entries, err
}

var (
	addMask      = regexp.MustCompile(`(?m)^[ \t]*::add-mask::(.*)\n?`)
	maskUnescape = strings.NewReplacer("%0D", "\r", "%0A", "\n", "%25", "%")
)

// takeMasks takes the add-mask commands out of a script's output. Defused like
// any other command, they would print what they are meant to hide.
func takeMasks(output string) (rest string, masks []string) {
	for _, m := range addMask.FindAllStringSubmatch(output, -1) {
		masks = append(masks, strings.TrimSpace(m[1]), strings.TrimSpace(maskUnescape.Replace(m[1])))
	}
	return addMask.ReplaceAllString(output, ""), slices.Compact(masks)
}
