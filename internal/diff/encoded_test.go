package diff

import (
	"strconv"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/planted"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
	"github.com/tfwarden/tfwarden/internal/value"
)

const (
	blueScript  = "#!/bin/sh\nSTAGE=blue\n"
	greenScript = "#!/bin/sh\nSTAGE=green\n"
)

func holding(text string) string { return `{"v":` + strconv.Quote(text) + `}` }

func TestBase64TextIsDecoded(t *testing.T) {
	const lines = "\n    #!/bin/sh\n-   STAGE=blue\n+   STAGE=green\n  EOT)"
	blue := planted.Base64(blueScript)
	green := planted.Base64(greenScript)
	checkPrinted(t, map[string]printCase{
		"a change":    {holding(blue), holding(green), "\n  v = base64encode(<<EOT" + lines},
		"wrapped":     {holding(planted.Wrap(blue, 8)), holding(green), "\n  v = base64encode(<<EOT" + lines},
		"in a list":   {listOf([]string{blue}), listOf([]string{green}), "\n  v = [base64encode(<<EOT" + lines + "]"},
		"now gzipped": {holding(blue), holding(planted.Gzip(greenScript)), "\n  v = base64gzip(<<EOT  # was base64encode" + lines},
		"only gzipped": {holding(blue), holding(planted.Gzip(blueScript)), `
! v = base64gzip(the same text, encoded differently)`},
		"a create": {"null", holding(blue), `
+ v = base64encode(<<EOT
+   #!/bin/sh
+   STAGE=blue
+ EOT)`},
		"a delete": {holding(planted.Gzip("echo one two three")), "null", `
- v = base64gzip("echo one two three")`},
		"JSON": {holding(planted.Base64(`{"version":1}`)), holding(planted.Base64(`{"version":2}`)), `
  v = base64encode(jsonencode({
!   version = 1 → 2
  }))`},
	})
}

func TestWhatIsNotClearlyTextIsNotDecoded(t *testing.T) {
	packed := planted.Gzip(blueScript)
	for name, encoded := range map[string]string{
		"a word":         "administratorAccount",
		"a hash":         "47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU=",
		"an id":          planted.Base64("010:Repository1296269"),
		"a short token":  planted.Base64("a b c d e f"),
		"a certificate":  planted.Base64("-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n"),
		"gzip cut short": packed[:len(packed)-8],
		"a gzip bomb":    planted.Gzip(strings.Repeat("a\n", 100_000)),
	} {
		if value.Decode(encoded) != nil {
			t.Errorf("%s is decoded", name)
		}
	}
}

// Drift stores digests of the brief forms.
func TestBriefDoesNotDecode(t *testing.T) {
	encoded := planted.Base64(blueScript)
	_, after := plainPrinter.Brief(&Node{After: value.PlainText(encoded)})
	testkit.Equal(t, after, strconv.Quote(encoded))
}
