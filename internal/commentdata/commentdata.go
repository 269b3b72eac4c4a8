// Package commentdata packs data into text that is safe inside an HTML comment, which
// is how comments and issues carry tfwarden's state.
package commentdata

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/json"
	"io"
	"strings"
)

// maxUnpacked bounds what a forged text can make us inflate.
const maxUnpacked = 4 << 20

// Pack returns v as JSON, deflated, in base64. v is plain data, which always encodes.
func Pack[T any](v T) string {
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.DefaultCompression)
	_ = json.NewEncoder(w).Encode(v)
	_ = w.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

// Unpack reverses Pack.
func Unpack[T any](text string) (v T, err error) {
	packed := base64.NewDecoder(base64.StdEncoding, strings.NewReader(text))
	err = json.NewDecoder(io.LimitReader(flate.NewReader(packed), maxUnpacked)).Decode(&v)
	return v, err
}
