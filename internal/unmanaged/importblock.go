package unmanaged

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfwarden/tfwarden/internal/address"
	"github.com/tfwarden/tfwarden/internal/hclfile"
	"github.com/tfwarden/tfwarden/internal/value"
)

const maxLabel = 60

var (
	// locator is the start of an ARN or a URL, up to the name in it.
	locator    = regexp.MustCompile(`(?:arn:|https?://).*/`)
	notInLabel = regexp.MustCompile(`[^a-z0-9]+`)
)

// labelFor makes a resource's name of an object's title, or else of its name.
func labelFor(name, title string) string {
	label := asLabel(title)
	if label == "" {
		label = asLabel(locator.ReplaceAllString(name, ""))
	}
	if label == "" || label[0] <= '9' {
		return strings.TrimSuffix("imported_"+label, "_")
	}
	return label
}

func asLabel(text string) string {
	label := strings.Trim(notInLabel.ReplaceAllString(strings.ToLower(text), "_"), "_")
	return strings.TrimSuffix(label[:min(len(label), maxLabel)], "_")
}

// isAddressTaken returns a test of whether the root's code or its state has a resource.
func (s *state) isAddressTaken() func(block string) bool {
	inState := map[string]bool{}
	for i := range s.Plan.Managed {
		inState[address.Block(s.Plan.Managed[i].Address)] = true
	}
	return func(block string) bool { return inState[block] || s.arguments.HasBlock(block) }
}

func importBlock(to, provider string, o object) string {
	var block strings.Builder
	fmt.Fprintf(&block, "import {\nto = %s\n", to)
	if implied, _, _ := strings.Cut(o.resourceType, "_"); provider != implied {
		fmt.Fprintf(&block, "provider = %s\n", provider)
	}
	block.WriteString("identity = {\n")
	for i := range o.given.Items {
		if attribute := &o.given.Items[i]; !attribute.IsEmpty() {
			fmt.Fprintf(&block, "%s = %s\n", objectKey(attribute.Key), literal(attribute))
		}
	}
	block.WriteString("}\n}")
	return string(hclwrite.Format([]byte(block.String())))
}

func objectKey(name string) string {
	if hclsyntax.ValidIdentifier(name) {
		return name
	}
	return hclfile.Quote(name)
}

// literal spells a scalar or a list of them, which is all that an identity may hold.
func literal(v *value.Value) string {
	switch v.Kind {
	case value.String:
		return strings.ReplaceAll(hclfile.Quote(v.Text), "##[", `#\u0023[`) // the log would have to break that up
	case value.Bool, value.Number:
		return v.Text
	case value.List:
		elements := make([]string, len(v.Items))
		for i := range v.Items {
			elements[i] = literal(&v.Items[i])
		}
		return "[" + strings.Join(elements, ", ") + "]"
	default:
		return "null"
	}
}
