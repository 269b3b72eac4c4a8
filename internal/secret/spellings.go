package secret

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"html"
	"net/url"
	"strconv"
	"strings"
)

var (
	unescapeHTML = strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&")
	escapeXML    = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&apos;")
	toURLBase64  = strings.NewReplacer("+", "-", "/", "_")
)

// spellings returns the secret as it stands in plain text, JSON, a quoted
// string, a URL and base64.
func spellings(secret string) []string {
	inJSON := escapeJSON(secret)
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

// maxRarelySpelt keeps documents out of the rarer spellings, which are for passwords and tokens.
const maxRarelySpelt = 256

// rarerSpellings returns the secret in hexadecimal, in XML, in single quotes of
// YAML and of a shell, in JSON with escaped slashes, and in JSON inside JSON.
func rarerSpellings(secret string) []string {
	if len(secret) > maxRarelySpelt {
		return nil
	}
	inHex := hex.EncodeToString([]byte(secret))
	inJSON := escapeJSON(secret)
	return []string{
		inHex, strings.ToUpper(inHex),
		html.EscapeString(secret), escapeXML.Replace(secret),
		strings.ReplaceAll(secret, "'", "''"), strings.ReplaceAll(secret, "'", `'\''`),
		strings.ReplaceAll(unescapeHTML.Replace(inJSON), "/", `\/`),
		escapeJSON(inJSON), escapeJSON(unescapeHTML.Replace(inJSON)),
	}
}

func escapeJSON(text string) string {
	encoded, _ := json.Marshal(text) // a string always encodes
	return string(encoded[1 : len(encoded)-1])
}
