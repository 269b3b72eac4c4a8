package commentdata

import (
	"encoding/base64"
	"regexp"
	"strings"
	"testing"
)

func TestPackedDataComesBackAndCannotEndAComment(t *testing.T) {
	type record struct{ Address string }
	safe := regexp.MustCompile(`^[A-Za-z0-9+/=]+$`)
	for _, address := range []string{"", "a.b", `a.b["--> <!--"]`, "two\nlines, é", strings.Repeat("long ", 10000)} {
		packed := Pack(record{address})
		if !safe.MatchString(packed) {
			t.Errorf("%.40q is packed as %q", address, packed)
		}
		got, err := Unpack[record](packed)
		if err != nil || got.Address != address {
			t.Errorf("%.40q came back as %.40q, %v", address, got.Address, err)
		}
	}
}

func TestDamagedTextIsAnError(t *testing.T) {
	packed := Pack([]string{"one", "two", "three"})
	for name, text := range map[string]string{
		"empty":        "",
		"cut short":    packed[:len(packed)/2],
		"not base64":   "!" + packed,
		"not deflated": base64.StdEncoding.EncodeToString([]byte(`["one"]`)),
		"another type": Pack(12),
	} {
		if got, err := Unpack[[]string](text); err == nil {
			t.Errorf("%s: read as %q", name, got)
		}
	}
}

func TestUnpackInflatesNoMoreThanItsLimit(t *testing.T) {
	const framing = len(`""` + "\n")
	fits := strings.Repeat("a", maxUnpacked-framing)
	if got, err := Unpack[string](Pack(fits)); err != nil || got != fits {
		t.Errorf("at the limit: got %d bytes, %v", len(got), err)
	}
	if _, err := Unpack[string](Pack(fits + "aa")); err == nil {
		t.Error("a text over the limit was read")
	}
}
