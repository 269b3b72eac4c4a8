package secret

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
	// minEncoded is the length of the shortest run that is taken for base64.
	minEncoded = 16
	// minWrapped is the length of the shortest line that base64 is wrapped at.
	minWrapped = 60
	// maxUnpacked bounds what gzip may grow to. Clouds allow far less user data.
	maxUnpacked = 4 << 20
	// gzipStart is how gzip's header reads in base64.
	gzipStart = "H4sI"
)

var toStandardBase64 = strings.NewReplacer("-", "+", "_", "/", "=", "", " ", "", "\t", "")

// decode returns the text that a run of base64 holds, gzipped or not, or "" if it holds none.
// isWhole is false for gzip that cannot be read to its end, which may then hide anything.
func decode(run string) (text string, isWhole bool) {
	isGzip := strings.HasPrefix(run, gzipStart)
	if !isGzip && !startsAsText(run) {
		return "", true
	}
	data, err := fromBase64(run)
	if !isGzip && err != nil && strings.ContainsFunc(run, isNotOfBase64) {
		return "", true
	}
	if !isGzip {
		return withoutZeros(data), true
	}
	data, err = gunzip(data)
	return withoutZeros(data), err == nil && len(data) <= maxUnpacked
}

// startsAsText spares decoding the ids, paths and hashes that only look like base64.
func startsAsText(run string) bool {
	start, err := fromBase64(run[:min(len(run), minEncoded)])
	for range utf8.UTFMax - 1 { // the last character may be cut in two
		if last, _ := utf8.DecodeLastRune(start); last == utf8.RuneError && len(start) > utf8.UTFMax {
			start = start[:len(start)-1]
		}
	}
	return err == nil && isPrintable(strings.TrimPrefix(withoutZeros(start), "\ufeff"))
}

// fromBase64 takes either alphabet, and with an error returns what came before it.
func fromBase64(run string) ([]byte, error) {
	return base64.RawStdEncoding.DecodeString(toStandardBase64.Replace(run))
}

func isNotOfBase64(r rune) bool {
	return r >= utf8.RuneSelf || !isOfName(byte(r)) && !strings.ContainsRune("+/=\r\n \t", r)
}

// withoutZeros makes text of UTF-16, as PowerShell takes it, and of tar.
func withoutZeros(data []byte) string { return strings.ReplaceAll(string(data), "\x00", "") }

func gunzip(data []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(reader, maxUnpacked+1))
}

func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r == utf8.RuneError || !unicode.IsPrint(r) && !unicode.IsSpace(r) })
}

// encodedRuns returns the parts of a text that may be base64, on one line or wrapped.
func encodedRuns(text string) []span {
	var runs []span
	for start := 0; start+minEncoded <= len(text); {
		end := endOfRun(text, start)
		if inner := strings.Index(text[start:end], gzipStart); inner > 0 && !isAlphanumeric(text[start+inner-1]) {
			start += inner // after a path's slash, or a flag's dash
		}
		if end-start >= minEncoded {
			runs = append(runs, span{start, end})
		}
		start = end + 1
	}
	return runs
}

func endOfRun(text string, start int) int {
	end := endOfBase64(text, start)
	width := end - start
	for lineWidth := width; width >= minWrapped && width%4 == 0 && lineWidth == width && text[end-1] != '='; {
		rest := strings.TrimPrefix(text[end:], "\r")
		if !strings.HasPrefix(rest, "\n") {
			break
		}
		next := len(text) - len(strings.TrimLeft(rest[1:], " \t"))
		nextEnd := endOfBase64(text, next)
		lineWidth = nextEnd - next
		if lineWidth == 0 || lineWidth > width || lineWidth%4 != 0 {
			break
		}
		end = nextEnd
	}
	return end
}

func endOfBase64(text string, start int) int {
	end := start
	for end < len(text) && (isOfName(text[end]) || text[end] == '+' || text[end] == '/') {
		end++
	}
	for padding := end; padding < len(text) && padding < end+2 && text[padding] == '='; {
		padding++
		if (padding-start)%4 == 0 && (padding == len(text) || !isOfName(text[padding])) { // else it is an assignment's
			return padding
		}
	}
	return end
}
