package review

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestParseLine(t *testing.T) {
	const name = "9f86d081884c7d65"
	for body, want := range map[string]Utterance{
		"/tfwarden apply " + name:                       Line,
		"\r\n /TFwarden  apply " + name + " \r\nthanks": Line,
		"/tfwarden apply":                               Malformed,
		"/tfwarden apply " + name[:15]:                  Malformed,
		"/tfwarden apply " + name + " -target=x":        Malformed,
		"> /tfwarden apply " + name:                     Mention,
		"do not post\n/tfwarden apply " + name:          Mention,
		Marker{ID: "0a", Command: "apply"}.String():     Mention,
		"/tfwarden plan":                                Unrelated,
		"":                                              Unrelated,
	} {
		got, said := ParseLine(body)
		if said != want || (got == name) != (want == Line) {
			t.Errorf("%q: got %q, %d, want %d", body, got, said, want)
		}
	}
}

func TestALineNamesOneRootsPlan(t *testing.T) {
	sum := digestSet(nil)
	dev := &result.Offer{Root: "dev", Fingerprint: sum}
	prod := &result.Offer{Root: "prod", Fingerprint: sum}
	name, _ := ParseLine(LineFor(dev))
	testkit.Equal(t, []bool{Names(name, dev), Names(name, prod), Names(sum, prod), Names("", prod)}, []bool{true, false, true, false})
}

func TestAnOfferCountsOnlyAsItWasSigned(t *testing.T) {
	const key = Key("a made-up key")
	for name, c := range map[string]struct {
		signedWith, readWith Key
		alter                func(*result.Offer)
		isOfDrift            bool
		want                 string
	}{
		"signed":                      {signedWith: key, readWith: key},
		"no key at all":               {},
		"dated later":                 {signedWith: key, readWith: key, alter: func(o *result.Offer) { o.Since = time.Now() }},
		"other flags":                 {signedWith: key, readWith: key, alter: func(o *result.Offer) { o.Destroy = true }, want: "another `plan-key`"},
		"the run lacks the key":       {signedWith: key, want: "this run has none"},
		"unsigned":                    {readWith: key, want: "this run has one"},
		"unsigned drift":              {readWith: key, isOfDrift: true},
		"unsigned drift, and a flag":  {readWith: key, isOfDrift: true, alter: func(o *result.Offer) { o.Destroy = true }, want: "this run has one"},
		"unsigned drift, and replace": {readWith: key, isOfDrift: true, alter: func(o *result.Offer) { o.Replace = []string{"a.b"} }, want: "has one"},
	} {
		offer := &result.Offer{Root: "prod", Fingerprint: digestSet(nil)}
		SignOffer(offer, c.signedWith)
		if c.alter != nil {
			c.alter(offer)
		}
		read := OffersIn(Comment{Body: Marker{ID: "0a"}.String() + AppliedLine(nil) + OffersLine([]result.Root{{Offer: offer}})})
		got := WhyNotOffered(&read[0], c.isOfDrift, c.readWith)
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOffersCountOnlyAmongTheHiddenLines(t *testing.T) {
	line := OffersLine([]result.Root{{Offer: &result.Offer{Root: "prod"}}})
	testkit.Equal(t, len(OffersIn(Comment{Body: Marker{ID: "0a"}.String() + "a value:\n" + line})), 0)
}

func TestOffersLeaveRoomForTheReport(t *testing.T) {
	var roots []result.Root
	for i := range 2000 {
		roots = append(roots, result.Root{Offer: &result.Offer{Root: fmt.Sprint(i), Fingerprint: digestSet([]string{fmt.Sprint(i)})}})
	}
	line := OffersLine(roots)
	if kept := len(OffersIn(Comment{Body: Marker{ID: "0a"}.String() + line})); kept < 200 || len(line) > offersBytes+100 {
		t.Errorf("kept %d offers in %d bytes", kept, len(line))
	}
}
