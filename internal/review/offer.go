package review

import (
	"crypto/hmac"
	"fmt"
	"regexp"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfwarden/tfwarden/internal/commentdata"
	"github.com/tfwarden/tfwarden/internal/result"
)

const (
	offersVersion = "v1"
	// offersBytes is how much of a post the offers may take.
	offersBytes = 20 << 10
)

// offersLine follows the other hidden lines that a post starts with.
var offersLine = regexp.MustCompile(`^(?:<!-- tfwarden:[^\n]*\n){1,2}<!-- tfwarden:offers (\S+) (\S*) -->`)

// SignOffer completes an offer.
func SignOffer(offer *result.Offer, key Key) {
	if key != "" {
		offer.Signature = offerSignature(offer, key)
	}
}

func offerSignature(offer *result.Offer, key Key) string {
	signed := *offer
	signed.Since = time.Time{}
	signed.Signature = ""
	mac := key.hash("offer")
	_ = json.MarshalWrite(mac, signed, jsontext.AllowInvalidUTF8(true)) // plain data always encodes
	return shortDigest(mac.Sum(nil))
}

// OffersLine returns the hidden line that holds the roots' offers, or as many of them as fit. Without any it is "".
func OffersLine(roots []result.Root) string {
	var offers []result.Offer
	for i := range roots {
		if roots[i].Offer != nil {
			offers = append(offers, *roots[i].Offer)
		}
	}
	for ; len(offers) > 0; offers = offers[:len(offers)*3/4] {
		if packed := commentdata.Pack(offers); len(packed) <= offersBytes {
			return fmt.Sprintf("<!-- tfwarden:offers %s %s -->\n", offersVersion, packed)
		}
	}
	return ""
}

// OffersIn returns the offers of a post, with Since filled in. Whether they are to be believed is for WhyNotOffered to say.
func OffersIn(post Comment) []result.Offer {
	m := offersLine.FindStringSubmatch(post.Body)
	if m == nil || m[1] != offersVersion {
		return nil
	}
	offers, err := commentdata.Unpack[[]result.Offer](m[2])
	if err != nil {
		return nil
	}
	for i := range offers {
		if offers[i].Since.IsZero() {
			offers[i].Since = post.UpdatedAt
		}
	}
	return offers
}

// WhyNotOffered says why an offer may not be ours, or is "". A drift check often runs without the key.
// Its offer still counts, since it can ask for no more than the code as it is.
func WhyNotOffered(offer *result.Offer, isOfDrift bool, key Key) string {
	isSigned := offer.Signature != ""
	isOnlyTheCode := isOfDrift && !offer.Destroy && len(offer.Replace) == 0
	switch {
	case isSigned && key == "":
		return "it was planned with `plan-key`, and this run has none"
	case isSigned && !hmac.Equal([]byte(offer.Signature), []byte(offerSignature(offer, key))):
		return "it was planned with another `plan-key`"
	case !isSigned && key != "" && !isOnlyTheCode:
		return "it was planned without `plan-key`, and this run has one"
	}
	return ""
}
