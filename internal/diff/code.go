package diff

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/value"
)

// maxCode is how long the code of one attribute may be.
const maxCode = 4000

// Code writes the new side of a resource's concealed difference as HCL for its block, one item for each attribute.
// A list of objects is taken for blocks. What may not be shown, and what is to be removed, becomes a comment.
func (p Printer) Code(n *Node) []string {
	if n == nil || n.Shape != Object {
		return nil
	}
	c := coder{writer{Printer: p, keepsEncoded: true}}
	var items []string
	for _, attribute := range n.WithoutRepeats().Children {
		code := c.inBody(attribute)
		if source, isMirror := result.Mirrors[attribute.Step.Key]; isMirror {
			code = comment(attribute.Step.Key + " is " + source + " together with the provider's defaults: change one of them")
		}
		if len(code) > maxCode {
			code = comment(c.name(attribute) + ": its new value is too long to give here")
		}
		items = append(items, strings.TrimSpace(string(hclwrite.Format([]byte(code)))))
	}
	return items
}

type coder struct{ writer }

func comment(text string) string { return "# " + text + "\n" }

func (c *coder) name(n *Node) string { return strings.TrimSuffix(label(n.Step.Key), " = ") }

// inBody writes a changed argument or block.
func (c *coder) inBody(n *Node) string {
	name := n.Step.Key
	switch {
	case !value.IsName(name) || n.hasSecretKey():
		return comment(c.name(n) + " has changed")
	case n.Shape == List && (areBlocks(n.Before) || areBlocks(n.After)):
		return c.changedBlocks(n)
	case n.After.IsNull() && areBlocks(n.Before):
		return comment("remove each " + name + " block")
	case n.Shape == Object:
		return name + " = " + c.changedObject(n) + "\n"
	}
	return c.argument(name, n.After)
}

func areBlocks(v *value.Value) bool {
	isOther := func(element value.Value) bool { return element.Kind != value.Object || element.Hidden }
	return len(v.Elements()) > 0 && !v.Hidden && !slices.ContainsFunc(v.Items, isOther)
}

func (c *coder) changedBlocks(list *Node) string {
	name := list.Step.Key
	var code strings.Builder
	if list.Reordered {
		code.WriteString(comment("the " + name + " blocks stand in another order"))
	}
	for _, element := range list.Children {
		hasIdentity := len(list.After.Items) == 1 || element.After.Get("name").Is(value.String)
		switch {
		case element.After.IsNull():
			code.WriteString(comment("remove the " + name + " block " + c.summary(element.Before)))
		case element.Before.IsNull():
			code.WriteString(c.block(name, element.After))
		case element.Shape == Object && hasIdentity:
			code.WriteString(name + " {\n" + c.changedBody(element) + "}\n")
		default:
			code.WriteString(comment("in place of " + c.summary(element.Before)))
			code.WriteString(c.block(name, element.After))
		}
	}
	return code.String()
}

// changedBody starts with the block's name, which says which block is meant.
func (c *coder) changedBody(block *Node) string {
	var code strings.Builder
	if name := block.After.Get("name"); name.Str() != "" && block.member("name") == nil {
		code.WriteString(c.argument("name", name))
	}
	for _, member := range block.Children {
		code.WriteString(c.inBody(member))
	}
	return code.String()
}

func (c *coder) changedObject(n *Node) string {
	var code strings.Builder
	others := countHeld(n.After)
	for _, member := range n.Children {
		if member.After != nil && !n.After.MayOmit(member.After) {
			others--
		}
		switch {
		case member.hasSecretKey():
			code.WriteString(comment(c.name(member) + " has changed"))
		case member.After.IsNull():
			code.WriteString(comment("remove " + c.name(member)))
		case member.Shape == Object:
			code.WriteString(objectKey(member.Step.Key) + " = " + c.changedObject(member) + "\n")
		default:
			code.WriteString(c.assignment(objectKey(member.Step.Key), member.After))
		}
	}
	if others > 0 {
		code.WriteString(comment("and " + prose.Plural(others, "other key") + " as before"))
	}
	return "{\n" + code.String() + "}"
}

func countHeld(object *value.Value) int {
	count := 0
	for i := range object.Items {
		if !object.MayOmit(&object.Items[i]) {
			count++
		}
	}
	return count
}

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
	return name + " = " + expression(v) + "\n"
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

func expression(v *value.Value) string {
	switch {
	case v.IsNull():
		return "null"
	case v.Document() != nil:
		return "jsonencode(" + expression(v.Document()) + ")"
	case v.Kind == value.String:
		return quotedTemplate(v.Text)
	case v.Kind == value.List:
		elements := make([]string, len(v.Items))
		for i := range v.Items {
			elements[i] = expression(&v.Items[i])
		}
		return "[" + strings.Join(elements, ", ") + "]"
	case v.Kind == value.Object:
		return objectExpression(v)
	}
	return v.Text
}

func objectExpression(v *value.Value) string {
	var members strings.Builder
	for i := range v.Items {
		if m := &v.Items[i]; !m.IsNull() {
			members.WriteString(objectKey(m.Key) + " = " + expression(m) + "\n")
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
	return quotedTemplate(key)
}

func quotedTemplate(text string) string {
	return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes())
}
