package plan

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// storedObject is the attributes of one object in a state file.
type storedObject map[string]jsontext.Value

// text returns a string's or a number's text, and nothing for any other value.
func (o storedObject) text(name string) string {
	value := o[name]
	if kind := value.Kind(); kind != '"' && kind != '0' {
		return ""
	}
	return strings.Trim(string(value), `"`)
}

// marks returns what sets the object apart from its namesakes in other accounts and clusters.
func (o storedObject) marks() string {
	var metadata storedObject
	block := bytes.Trim(o["metadata"], "[] \t\r\n") // most providers keep it in a list of one
	_ = json.Unmarshal(block, &metadata)            // any other `metadata` marks nothing
	return strings.Join([]string{
		o.text("arn"),
		o.text("self_link"),             // Google Cloud
		o.text("node_id"),               // GitHub
		o.text("live_uid"),              // a kubectl manifest
		o.text("accessor"),              // a Vault mount
		metadata.text("uid"),            // Kubernetes
		metadata.text("first_deployed"), // Helm
	}, "")
}

// isUnique reports whether no object that was made apart can be taken for this one.
// An id is often just a name, such as that of a role, which another server has too.
func (o storedObject) isUnique(resourceType string) bool {
	id := o.text("id")
	namesItsAccount := strings.HasPrefix(id, "/subscriptions/") || strings.HasPrefix(id, "projects/")
	isRandom := strings.HasPrefix(resourceType, "random_") && len(id) >= minDrawnLength
	marks := o.marks()
	// Servers that imitate S3 spell an ARN from the name alone.
	isMarked := marks != "" && (strings.HasPrefix(resourceType, "aws") || marks != o.text("arn"))
	return isMarked || namesItsAccount || isRandom || slices.ContainsFunc(idWord.FindAllString(id, -1), o.wasDrawn)
}

// minDrawnLength leaves out counters, which every server starts at one.
const minDrawnLength = 8

var idWord = regexp.MustCompile(`[0-9A-Za-z]+`)

// wasDrawn reports whether a word of the id was drawn for the object, or for one that it refers to, and not taken from its settings.
func (o storedObject) wasDrawn(word string) bool {
	if len(word) < minDrawnLength || !strings.ContainsAny(word, "0123456789") {
		return false
	}
	for name, value := range o {
		isReference := strings.HasSuffix(name, "_id") && o.text(name) != o.text("id")
		if name != "id" && !isReference && bytes.Contains(value, []byte(word)) {
			return false
		}
	}
	return true
}
