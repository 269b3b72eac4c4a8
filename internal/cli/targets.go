package cli

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/review"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// target parses an input into its option.
type target struct {
	placeholder string             // for --help; none for a switch
	set         func(string) error // gets a scalar, or each item of a list
	split       func(string) []string
	aliases     map[string]string

	secret bool // it also comes from TFWARDEN_<NAME>, and is never shown
	whole  bool // as a flag it is one item, whatever it holds
}

func text(into *string) target {
	return target{placeholder: "TEXT", set: func(s string) error {
		*into = s
		return nil
	}}
}

func secretText(into *string) target {
	t := text(into)
	t.secret = true
	return t
}

func webURL(into *string) target {
	return target{placeholder: "URL", set: func(s string) error {
		if u, err := url.Parse(s); err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
			return errors.New("it is not a URL that starts with `https://`")
		}
		*into = s
		return nil
	}}
}

func secretURL(into *string) target {
	t := webURL(into)
	t.secret = true
	return t
}

// optional leaves the option nil unless the input is given.
func optional[T any](into **T, parse func(*T) target) target {
	v := new(T)
	t := parse(v)
	set := t.set
	t.set = func(s string) error {
		if err := set(s); err != nil {
			return err
		}
		*into = v
		return nil
	}
	return t
}

func list(into *[]string) target {
	return target{placeholder: "ITEM", split: splitList, set: func(s string) error {
		*into = append(*into, s)
		return nil
	}}
}

func addresses(into *[]string) target {
	t := list(into)
	t.split = splitAddresses
	return t
}

func masks(into *[]string) target {
	t := list(into)
	t.secret = true
	// A secret may hold commas or start with #, so each whole line counts too.
	t.split = func(s string) []string { return append(splitList(s), splitLines(s)...) }
	return t
}

var assignment = regexp.MustCompile(`^([\pL_][\pL\pN_.-]*)\s*=`)

// settings takes items that are name=value, or the names of files.
func settings(into *[]string) target {
	return target{placeholder: "ITEM", split: splitAssignments, whole: true, set: func(s string) error {
		*into = append(*into, asOnCommandLine(s))
		return nil
	}}
}

func variables(into *[]roots.Var) target {
	return target{placeholder: "ITEM", split: splitPieces, whole: true, set: func(s string) error {
		var v roots.Var
		if strings.HasPrefix(s, ",") {
			v.Piece = s
			s = withoutComma(s)
		}
		if !assignment.MatchString(s) {
			// The item is not quoted: it may be a secret that lost its name.
			return fmt.Errorf("item %d is not `name=value`", len(*into)+1)
		}
		v.Assignment = asOnCommandLine(s)
		*into = append(*into, v)
		return nil
	}}
}

// asOnCommandLine respells an item that is written as in a var file: name = "value".
func asOnCommandLine(item string) string {
	m := assignment.FindStringSubmatch(item)
	if m == nil || len(m[0]) == len(m[1])+1 {
		return item
	}
	return m[1] + "=" + unquote(strings.TrimSpace(item[len(m[0]):]))
}

var booleans = map[string]bool{"true": true, "yes": true, "on": true, "1": true, "false": false, "no": false, "off": false, "0": false}

func boolean(into *bool) target {
	return target{set: func(s string) error {
		b, ok := booleans[strings.ToLower(s)]
		if !ok {
			return fmt.Errorf("%s is not `true` or `false`", prose.Code(s))
		}
		*into = b
		return nil
	}}
}

func positive(into *int) target {
	return target{placeholder: "N", set: func(s string) error {
		n, err := strconv.Atoi(s)
		if err != nil || n < 1 {
			return fmt.Errorf("%s is not a whole number of 1 or more", prose.Code(s))
		}
		*into = n
		return nil
	}}
}

func duration(into *time.Duration) target {
	return target{placeholder: "TIME", set: func(s string) error {
		d, err := time.ParseDuration(strings.ToLower(s))
		if days, ok := strings.CutSuffix(s, "d"); ok {
			d, err = time.ParseDuration(days + "h")
			if d > 10000*time.Hour {
				err = errors.New("too long")
			}
			d *= 24
		}
		if err != nil || d < 0 {
			return fmt.Errorf("%s is not a duration such as `90s`, `5m`, `4h` or `2d`", prose.Code(s))
		}
		*into = d
		return nil
	}}
}

func choice[T ~string](into *T, choices ...T) target {
	return target{placeholder: strings.Join(texts(choices), "|"), set: func(s string) error {
		if !slices.Contains(choices, T(strings.ToLower(s))) {
			return fmt.Errorf("%s is none of %s", prose.Code(s), prose.Codes(texts(choices), len(choices)))
		}
		*into = T(strings.ToLower(s))
		return nil
	}}
}

func texts[T ~string](values []T) []string {
	out := make([]string, len(values))
	for i, v := range values {
		out[i] = string(v)
	}
	return out
}

func planKey(into *review.Key) target {
	return target{placeholder: "TEXT", secret: true, set: func(s string) error {
		*into = review.Key(s)
		return into.Check()
	}}
}

var hexDigits = regexp.MustCompile(fmt.Sprintf(`^[0-9a-f]{%d,64}$`, review.MinFingerprint))

func fingerprints(into *[]string) target {
	return target{placeholder: "HEX", split: splitList, set: func(s string) error {
		digits := strings.ToLower(s)
		*into = append(*into, digits)
		if !hexDigits.MatchString(digits) {
			return fmt.Errorf("%s is not %d to 64 hex digits. Copy it from the plan's report, in quotes", prose.Code(s), review.MinFingerprint)
		}
		return nil
	}}
}

func rootNames(into *[]string) target {
	return target{placeholder: "MATRIX", set: func(s string) (err error) {
		names := splitList(s)
		if strings.HasPrefix(s, "{") {
			names, err = roots.MatrixNames(s)
		}
		*into = append(append([]string{}, *into...), names...)
		return err
	}}
}
