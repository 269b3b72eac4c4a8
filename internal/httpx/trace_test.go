package httpx_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfwarden/tfwarden/internal/httpx"
	"github.com/tfwarden/tfwarden/internal/test/faults"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestTraceHearsOfEachTry(t *testing.T) {
	const succeeded = "POST /s3cret: 200 OK"
	for name, c := range map[string]struct {
		rule faults.Rule
		want []string
	}{
		"a server error": {
			faults.Rule{Kind: faults.ErrorBefore},
			[]string{"POST /s3cret: 500 Internal Server Error", succeeded},
		},
		"a refusal": {
			faults.Rule{Reply: faults.Respond(http.StatusNotFound, "")},
			[]string{"POST /s3cret: 404 Not Found"},
		},
		"a reply that breaks off": {
			faults.Rule{Kind: faults.DropMidReply},
			[]string{"POST /s3cret: read reply: unexpected EOF", succeeded},
		},
		"a redirect": {
			faults.Rule{Reply: faults.Respond(http.StatusTemporaryRedirect, "", "Location", "/moved")},
			[]string{"POST /s3cret: 307 Temporary Redirect", "POST /moved: 200 OK"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			address, _ := echo(t, c.rule)
			var got []string
			trace := func(method string, u *url.URL, outcome string) {
				got = append(got, method+" "+u.Path+": "+outcome)
			}
			if _, err := post(t.Context(), httpx.Policy{Pace: testkit.NoWait, Trace: trace}, address); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
