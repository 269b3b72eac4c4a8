// Package planted draws plans with secrets planted in them, beside values that must
// stay readable, and finds those secrets in what was shown, whatever their encoding.
package planted

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/hex"
	"html"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Base64 encodes a text.
func Base64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// Gzip is what base64gzip makes of a text.
func Gzip(text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte(text)) // to memory
	_ = writer.Close()
	return Base64(packed.String())
}

// Wrap breaks a text into lines of that width.
func Wrap(text string, width int) string {
	var lines [][]byte
	for line := range slices.Chunk([]byte(text), width) {
		lines = append(lines, line)
	}
	return string(bytes.Join(lines, []byte("\n")))
}

var escape = regexp.MustCompile(`\\(?:u[0-9a-f]{4}|["\\n])|%[0-9A-F]{2}`)

// Decoded returns what is shown, and all that a reader can get out of it by decoding.
func Decoded(shown string) string {
	const deepest = 3
	layers := []string{shown}
	for i := range deepest {
		layers = append(layers, decodeOnce(layers[i]))
	}
	return strings.Join(layers, "\n")
}

// decodeOnce returns only the lines and the runs that had something to decode.
func decodeOnce(text string) string {
	var decoded []string
	for _, line := range distinct(strings.Split(text, "\n")) {
		if unescaped := escape.ReplaceAllStringFunc(html.UnescapeString(line), unescape); unescaped != line {
			decoded = append(decoded, unescaped)
		}
	}
	isNotOfBase64 := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '+' && r != '/' }
	for _, run := range distinct(strings.FieldsFunc(text, isNotOfBase64)) {
		fromHex, _ := hex.DecodeString(run) // each as far as it goes
		data, _ := base64.RawStdEncoding.DecodeString(run)
		if strings.HasPrefix(run, "H4sI") {
			data = gunzip(data)
		}
		decoded = append(decoded, string(fromHex), string(data), strings.ReplaceAll(run, "+", " "))
	}
	return strings.Join(decoded, "\n")
}

func gunzip(data []byte) []byte {
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	unpacked, _ := io.ReadAll(reader) // a part of it is a leak too
	return unpacked
}

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

func unescape(sequence string) string {
	if text, err := strconv.Unquote(`"` + sequence + `"`); err == nil && sequence[0] == '\\' {
		return text
	}
	text, _ := url.PathUnescape(sequence) // the pattern matches only what decodes
	return text
}
