package secret

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/value"
)

// label is what the things that lead to a value call it.
type label struct {
	naming naming
	// isData says that it is the content of a Kubernetes Secret or the like, and so secret whatever its key.
	isData bool
}

// why says why a scalar with this label is a secret, and is 0 if it is none.
func (l label) why(v *value.Value) value.Why {
	isLongNumber := v.Kind == value.Number && len(v.Text) >= minLength && l.naming >= ambiguous
	switch {
	case l.isData && v.Text != "" && v.Kind != value.Bool:
		return value.InSecret
	case (v.Kind == value.String || isLongNumber) && l.naming.covers(v.Text):
		if isWorkingDirectory(v.Key, v.Text) {
			return 0
		}
		return value.Named
	}
	return 0
}

func isWorkingDirectory(name, text string) bool {
	return strings.EqualFold(name, "pwd") && strings.HasPrefix(text, "/")
}

// visitor sees a value with its label and its parent, and says whether to go on below it.
type visitor func(v, parent *value.Value, l label) bool

// Owner is what a value belongs to.
type Owner struct {
	Type string // of a resource or a data source
	Name string // of an output or a variable
}

// walk visits all that is in a value, the JSON documents in its strings included.
func walk(root *value.Value, owner Owner, visit visitor) {
	w := walker{visit: visit, root: root, keepsSecrets: keepsSecrets(owner.Type, root)}
	w.value(root, nil, label{naming: namingOf(owner.Name, true)})
}

type walker struct {
	visit        visitor
	root         *value.Value
	keepsSecrets bool
}

func (w walker) value(v, parent *value.Value, l label) {
	if v == nil || !w.visit(v, parent, l) {
		return
	}
	switch v.Kind {
	case value.String:
		w.value(v.Document(), v, label{})
	case value.List:
		w.elements(v, l)
	case value.Object:
		w.members(v, l)
	default:
	}
}

func (w walker) elements(list *value.Value, l label) {
	secretArguments := findSecretArguments(list.Items)
	for i := range list.Items {
		own := l
		if slices.Contains(secretArguments, i) {
			own.naming = certain
		}
		w.value(&list.Items[i], list, own)
	}
}

// dataAttributes hold the secret itself, on a type whose purpose is to keep one.
var dataAttributes = words("data binary_data string_data stringData data_json value plaintext plaintext_value payload")

func (w walker) members(object *value.Value, l label) {
	holdsData := object == w.root && w.keepsSecrets || object.Get("kind").Str() == "Secret"
	ofValue := max(l.naming, pairNaming(object))
	for i := range object.Items {
		m := &object.Items[i]
		own := label{naming: memberNaming(object, m, l.naming), isData: l.isData || holdsData && dataAttributes[m.Key]}
		if ofValue != unnamed && lastWord(m.Key) == "value" {
			own.naming = max(own.naming, ofValue)
		}
		w.value(m, object, own)
	}
}

// referenceSiblings stand beside a member "secret" that is the name of one.
var referenceSiblings = []string{"version", "versions", "items", "remoteRef", "secret_data"}

// memberNaming reads a member's key. inherited is what the object itself is called.
func memberNaming(object, m *value.Value, inherited naming) naming {
	own := namingOf(m.Key, object.HasFreeKeys())
	hasMember := func(key string) bool { return object.Get(key) != nil }
	switch {
	case (m.Key == "secret" || m.Key == "secretKey") && slices.ContainsFunc(referenceSiblings, hasMember):
		return doubtful
	case own != unnamed:
		return own
	case inherited <= faint:
		return faintly(m.Key, object.HasFreeKeys())
	case inherited == ofPassword && strings.HasSuffix(strings.ToLower(object.Key), "s"): // by user
		return ofPassword
	case (object.HasFreeKeys() || object.Key == "") && !isPlainKey(m.Key) && !aboutWords[lastWord(m.Key)]:
		if inherited == ofPassword {
			return ambiguous
		}
		return doubtful // a map of tokens, or a block of settings about one
	case object.HasFreeKeys():
		return faint
	}
	return unnamed
}

// faintly is for a name that namingOf does not count.
func faintly(name string, isFree bool) naming {
	if isFree && hintsAtSecret(name) && lastWord(name) != "id" && !strings.Contains(strings.ToLower(name), "pub") {
		return faint
	}
	return unnamed
}

// pairNaming reads the name in an object like {name: DB_PASSWORD, value: x}.
func pairNaming(object *value.Value) naming {
	found := unnamed
	for _, key := range []string{"name", "Name", "key", "Key", "ParameterKey", "ParameterName"} {
		name := object.Get(key).Str()
		found = max(found, namingOf(name, true), faintly(name, true))
	}
	return found
}

// keepsSecrets reports whether a resource's purpose is to keep a secret.
func keepsSecrets(resourceType string, values *value.Value) bool {
	if resourceType == "aws_ssm_parameter" {
		return values.Get("type").Str() == "SecureString"
	}
	_, rest, isSecret := strings.Cut(resourceType, "_secret")
	return isSecret && slices.Contains([]string{"", "_v1", "_v2", "_v1_data", "_version"}, rest)
}

// findSecretArguments returns the indexes of the secrets in a list that is a command's arguments.
func findSecretArguments(items []value.Value) []int {
	isFlag := func(v value.Value) bool { return v.Kind == value.String && strings.HasPrefix(v.Text, "-") }
	if !slices.ContainsFunc(items, isFlag) {
		return nil
	}
	var line strings.Builder
	ends := make([]int, len(items))
	for i := range items {
		line.WriteString(items[i].Text)
		ends[i] = line.Len()
		line.WriteByte(' ')
	}
	var indexes []int
	for _, at := range findFlagged(findInCommands(nil, line.String()), line.String(), inValue) {
		i, _ := slices.BinarySearch(ends, at.start+1)
		isAfterFlag := i > 0 && i < len(items) && isFlag(items[i-1]) && !strings.Contains(items[i].Text[:max(0, at.start-ends[i-1]-1)], " ")
		if isAfterFlag || i < len(items) && isFlag(items[i]) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
