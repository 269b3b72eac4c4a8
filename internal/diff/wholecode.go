package diff

import (
	"strings"

	"github.com/tfwarden/tfwarden/internal/hclfile"
	"github.com/tfwarden/tfwarden/internal/value"
)

// This file writes a whole value as HCL.

func (c *coder) argument(name string, v *value.Value) string {
	if !areBlocks(v) {
		return c.assignment(name, v)
	}
	var code strings.Builder
	for i := range v.Items {
		code.WriteString(c.block(name, &v.Items[i]))
	}
	return code.String()
}

func (c *coder) block(name string, body *value.Value) string {
	if !body.Is(value.Object) || body.Hidden {
		return comment(name + ": its new value is secret")
	}
	var code strings.Builder
	for i := range body.Items {
		if m := &body.Items[i]; !body.MayOmit(m) && value.IsName(m.Key) && !m.SecretKey {
			code.WriteString(c.argument(m.Key, m))
		}
	}
	return name + " {\n" + code.String() + "}\n"
}

func (c *coder) assignment(name string, v *value.Value) string {
	if !c.mayShow(v) {
		return comment(name + ": its new value is secret")
	}
	return name + " = " + expression(v, false) + "\n"
}

// mayShow reports whether nothing at all would be cut out of v: code with a placeholder in it would overwrite the secret.
func (c *coder) mayShow(v *value.Value) bool {
	isPlain := true
	v.Walk(func(v *value.Value) bool {
		isPlain = isPlain && !v.IsConcealed() && !v.SecretKey && v.Kind != value.Unknown
		if isPlain && v.Kind == value.String {
			isPlain = c.Scrub(v.Text) == v.Text && c.mayShow(v.Document())
		}
		return isPlain
	})
	return isPlain
}

// expression leaves out the members that are null, but for those of a document, where null may mean something.
func expression(v *value.Value, isInDocument bool) string {
	switch {
	case v.IsNull():
		return "null"
	case v.Document() != nil:
		return "jsonencode(" + expression(v.Document(), true) + ")"
	case v.Kind == value.String:
		return hclfile.Quote(v.Text)
	case v.Kind == value.List:
		elements := make([]string, len(v.Items))
		for i := range v.Items {
			elements[i] = expression(&v.Items[i], isInDocument)
		}
		return "[" + strings.Join(elements, ", ") + "]"
	case v.Kind == value.Object:
		return objectExpression(v, isInDocument)
	}
	return v.Text
}

func objectExpression(v *value.Value, isInDocument bool) string {
	var members strings.Builder
	for i := range v.Items {
		if m := &v.Items[i]; isInDocument || !m.IsNull() {
			members.WriteString(objectKey(m.Key) + " = " + expression(m, isInDocument) + "\n")
		}
	}
	if members.Len() == 0 {
		return "{}"
	}
	return "{\n" + members.String() + "}"
}

// objectKey quotes for, which would start a for expression.
func objectKey(key string) string {
	if value.IsName(key) && key != "for" {
		return key
	}
	return hclfile.Quote(key)
}
