package roots

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfwarden/tfwarden/internal/hclfile"
)

var encryptionSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "encryption"}}}

// noteEncryption takes the body of a terraform block.
func (m *Module) noteEncryption(settings hcl.Body) {
	content, _, _ := settings.PartialContent(encryptionSchema)
	for _, block := range content.Blocks {
		m.encryptionUses = append(m.encryptionUses, referencesIn(block.Body)...)
		m.passphrases = append(m.passphrases, passphrasesIn(block.Body)...)
	}
}

var (
	keyProviderSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "key_provider", LabelNames: []string{"type", "name"}}}}
	passphraseSchema  = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "passphrase"}}}
)

func passphrasesIn(encryption hcl.Body) []hcl.Expression {
	var passphrases []hcl.Expression
	content, _, _ := encryption.PartialContent(keyProviderSchema)
	for _, provider := range content.Blocks {
		settings, _, _ := provider.Body.PartialContent(passphraseSchema)
		if passphrase := settings.Attributes["passphrase"]; passphrase != nil {
			passphrases = append(passphrases, passphrase.Expr)
		}
	}
	return passphrases
}

// parseEncryption reads TF_ENCRYPTION, which OpenTofu takes for JSON if it starts with a brace.
func parseEncryption(text string) hcl.Body {
	name := "TF_ENCRYPTION"
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		name += ".json"
	}
	body, _ := hclfile.Parse(name, []byte(text)) // the tool reports what it cannot read
	return body
}

// passphraseVariables names each variable that alone makes up a passphrase. Of several, one may only choose
// among the others, and is no secret. extra is the text of TF_ENCRYPTION.
func (e Evaluator) passphraseVariables(dir, extra string) []string {
	passphrases := slices.Clone(e.tree.Module(dir).passphrases)
	if body := parseEncryption(extra); body != nil {
		passphrases = append(passphrases, passphrasesIn(body)...)
	}
	var names []string
	for _, passphrase := range passphrases {
		if behind := e.variablesBehind(dir, passphrase.Variables()); len(behind) == 1 {
			names = append(names, behind[0])
		}
	}
	return names
}

// EncryptionVariables names the variables that a root's settings for OpenTofu's encryption use.
// extra is the text of TF_ENCRYPTION, which adds to those settings.
func (e Evaluator) EncryptionVariables(dir, extra string) []string {
	uses := slices.Clone(e.tree.Module(dir).encryptionUses)
	if body := parseEncryption(extra); body != nil {
		uses = append(uses, referencesIn(body)...)
	}
	return e.variablesBehind(dir, uses)
}

// variablesBehind names the variables that references lead to, directly or through locals.
func (e Evaluator) variablesBehind(dir string, references []hcl.Traversal) []string {
	if len(references) == 0 {
		return nil
	}
	uses := slices.Clone(references)
	var names []string
	unvisited := e.locals(dir)
	for i := 0; i < len(uses); i++ {
		name := secondName(uses[i])
		if uses[i].RootName() == "var" && !slices.Contains(names, name) {
			names = append(names, name)
		}
		if found, isNew := unvisited[name]; isNew && uses[i].RootName() == "local" {
			delete(unvisited, name)
			uses = append(uses, found.expression.Variables()...)
		}
	}
	return names
}

func secondName(reference hcl.Traversal) string {
	if len(reference) < 2 {
		return ""
	}
	attribute, _ := reference[1].(hcl.TraverseAttr)
	return attribute.Name
}
