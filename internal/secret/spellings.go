package secret

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"
)

var (
	unescapeHTML = strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&")
	toURLBase64  = strings.NewReplacer("+", "-", "/", "_")
)

// spellings returns the secret as it stands in plain text, JSON, a quoted
// string, a URL and base64.
func spellings(secret string) []string {
	encoded, _ := json.Marshal(secret) // a string always encodes
	inJSON := string(encoded[1 : len(encoded)-1])
	quoted := strconv.Quote(secret)
	inQuery := url.QueryEscape(secret)
	forms := []string{
		secret, inJSON, unescapeHTML.Replace(inJSON), quoted[1 : len(quoted)-1],
		inQuery, strings.ReplaceAll(inQuery, "+", "%20"), url.PathEscape(secret),
		base64.StdEncoding.EncodeToString([]byte(secret)),
	}
	// Inside a longer encoded text the secret starts at any of three offsets.
	// Keep the characters that its own bytes alone determine.
	for offset, skip := range []int{0, 2, 3} {
		padded := strings.Repeat("\x00", offset) + secret
		core := base64.RawStdEncoding.EncodeToString([]byte(padded))[skip : len(padded)*8/6]
		forms = append(forms, core, toURLBase64.Replace(core))
	}
	return forms
}
