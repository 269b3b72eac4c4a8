package value

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// minEncoded is the length of the shortest string that is taken for base64.
	minEncoded = 16
	// minPhrase is the length from which one line with a space in it is taken for a text.
	minPhrase = 16
	// maxUnpacked and maxGrowth bound what gzip may grow to, and by what factor. Clouds allow far less user data.
	maxUnpacked = 1 << 20
	maxGrowth   = 100
)

// Decoded is the text that a base64 string holds.
type Decoded struct {
	Text      string
	IsGzipped bool
}

// Decode returns the text that a string wholly is in base64, or nil unless that is
// clearly meant to be read: an id, a hash, a token or a certificate is not.
func Decode(encoded string) *Decoded {
	if len(encoded) < minEncoded || strings.ContainsAny(encoded, " -_.:") {
		return nil
	}
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil
	}
	isGzipped := bytes.HasPrefix(data, []byte("\x1f\x8b"))
	if isGzipped {
		data = gunzip(data)
	}
	text := string(data)
	if !isReadable(text) {
		return nil
	}
	return &Decoded{Text: text, IsGzipped: isGzipped}
}

// gunzip returns nil for what cannot be read to its end within the bounds.
func gunzip(packed []byte) []byte {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil
	}
	limit := min(maxUnpacked, maxGrowth*len(packed))
	data, err := io.ReadAll(io.LimitReader(reader, int64(limit)+1))
	if err != nil || len(data) > limit {
		return nil
	}
	return data
}

func isReadable(text string) bool {
	isBinary := func(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune("\t\r\n", r) }
	if !utf8.ValidString(text) || strings.ContainsFunc(text, isBinary) {
		return false
	}
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "-----BEGIN ") {
		return false
	}
	isPhrase := len(text) >= minPhrase && strings.Contains(text, " ")
	return isPhrase || strings.Contains(text, "\n") || parseDocument(text) != nil
}

// PlainText returns a string that is never read as a JSON document.
func PlainText(text string) *Value { return &Value{Kind: String, Text: text, parsed: true} }
