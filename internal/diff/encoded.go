package diff

import (
	"strings"

	"github.com/tfwarden/tfwarden/internal/value"
)

// decoding is a base64 string as it is shown: the function that would make it, and that function's argument.
type decoding struct {
	function string
	content  *value.Value
}

// decode returns nil unless v is base64 of a text, and may be shown as that text.
func (w *writer) decode(v *value.Value) *decoding {
	if w.keepsEncoded || !v.Is(value.String) || v.IsConcealed() {
		return nil
	}
	d, isCached := w.decodings[v]
	if isCached {
		return d
	}
	decoded := value.Decode(v.Text)
	if decoded == nil {
		return nil
	}
	if w.decodings == nil {
		w.decodings = map[*value.Value]*decoding{}
	}
	d = w.newDecoding(v.Text, decoded)
	w.decodings[v] = d
	if d != nil {
		w.decodings[d.content] = nil // it is not decoded again, since each layer may multiply the size
	}
	return d
}

func (p Printer) newDecoding(encoded string, decoded *value.Decoded) *decoding {
	scrubbed := p.Scrub(decoded.Text)
	holdsSecret := scrubbed != decoded.Text
	if isAllCut(scrubbed) || p.isSecretAsEncoded(encoded, holdsSecret) {
		return nil
	}
	d := &decoding{function: "base64encode", content: &value.Value{Kind: value.String, Text: decoded.Text}}
	if decoded.IsGzipped {
		d.function = "base64gzip"
	}
	if holdsSecret {
		// Nothing has flagged the secrets among this document's values, so only Scrub, on all of it, finds them.
		d.content = value.PlainText(decoded.Text)
	}
	return d
}

// isSecretAsEncoded reports whether the base64 is a secret in its own right, and not just for one in its text.
func (p Printer) isSecretAsEncoded(encoded string, holdsSecret bool) bool {
	if p.IsMasked(encoded) || !holdsSecret && p.Scrub(encoded) != encoded {
		return true
	}
	unwrapped := strings.Join(strings.Fields(encoded), "")
	return isAllCut(strings.TrimRight(p.ScrubKnown(unwrapped), "="))
}

func isAllCut(scrubbed string) bool {
	return strings.TrimSpace(strings.ReplaceAll(scrubbed, sensitive, "")) == ""
}

// content returns the text that v encodes, or else v.
func (w *writer) content(v *value.Value) *value.Value {
	if d := w.decode(v); d != nil {
		return d.content
	}
	return v
}

// hasDecodedParts is hasParts for a difference with base64 on a side.
func (w *writer) hasDecodedParts(before, after *decoding) bool {
	if before == nil || after == nil {
		return false
	}
	inner := Visible(before.content, after.content)
	return inner == nil || w.hasParts(inner)
}

func (w *writer) decodedParts(before, after *decoding, depth int, prefix, suffix string) {
	inner := Visible(before.content, after.content)
	if inner == nil {
		w.line('!', depth, prefix+after.function+"(the same text, encoded differently)"+suffix)
		return
	}
	first := len(w.lines)
	w.parts(inner, depth, prefix+after.function+"(", ")"+suffix)
	if before.function != after.function {
		w.lines[first] += "  # was " + before.function
	}
}
