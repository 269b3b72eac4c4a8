// Package hclfile parses a file in either of HCL's syntaxes, and spells strings for one.
package hclfile

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
)

// IsJSON reports whether the tools read a file of this name as JSON.
func IsJSON(name string) bool { return strings.HasSuffix(name, ".json") }

// Parse returns as much of a file as it can, which may be nil, and whether that is all. The name decides the syntax.
func Parse(name string, data []byte) (body hcl.Body, whole bool) {
	var (
		file        *hcl.File
		diagnostics hcl.Diagnostics
	)
	if IsJSON(name) {
		file, diagnostics = hcljson.Parse(data, name)
	} else {
		file, diagnostics = hclsyntax.ParseConfig(data, name, hcl.InitialPos)
	}
	if file == nil {
		return nil, false
	}
	return file.Body, !diagnostics.HasErrors()
}

// Quote spells any text as an HCL string.
func Quote(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }
