package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/value"
)

// This file decides which secrets spread: which are hidden wherever else they stand.

const (
	// minInsideLength is the length from which a string inside a marked document or collection spreads
	// though nothing else speaks for it. The shorter ones are mostly sizes, modes and the like.
	minInsideLength = 16
	// maxNesting bounds the documents and encodings that are opened one inside the other.
	maxNesting = 5
)

// claim is on what grounds a value is taken for a secret.
type claim struct {
	// deliberate says that a person or a name calls this very value a secret. Else only the plan marks
	// it, as it marks whatever is made from a marked value, and a whole set for one of its elements.
	deliberate bool
	naming     naming
	nesting    int
}

func (c claim) deeper() claim { return claim{deliberate: c.deliberate, nesting: c.nesting + 1} }

// learner gathers the secrets of one source.
type learner struct {
	found  []string
	claims map[string]bool // for each that was found, whether it was deliberate
	// plain holds what a data source has read and calls plain. Its provider marks it all the same,
	// and so the plan marks each copy of it.
	plain map[string]bool
	read  map[string]bool // the texts that were searched for labels: a plan repeats most of them
}

func newLearner() *learner {
	return &learner{claims: map[string]bool{}, plain: map[string]bool{}, read: map[string]bool{}}
}

func (l *learner) secrets() []string {
	return slices.DeleteFunc(l.found, func(text string) bool { return l.plain[text] && !l.claims[text] })
}

// learn takes a value that is secret as a whole.
func (l *learner) learn(v *value.Value, c claim) {
	if v.IsScalar() {
		l.learnText(v.Text, c)
		return
	}
	l.learnInside(v, c, c.deliberate || isFlat(v))
}

func (l *learner) learnText(text string, c claim) {
	text = strings.TrimSpace(text)
	isShortPassword := c.naming == ofPassword && len(text) >= minWordLength
	if len(text) < minLength && !isShortPassword || neverSecret(text) || c.nesting > maxNesting {
		return
	}
	wasDeliberate, seen := l.claims[text]
	if seen && (wasDeliberate || !c.deliberate) {
		return
	}
	if !seen {
		l.found = append(l.found, text)
	}
	l.claims[text] = c.deliberate
	l.learnParts(text, c.deeper())
}

// learnParts takes the secrets that a secret text is made of.
func (l *learner) learnParts(text string, c claim) {
	l.learnLabelled(text, c.nesting)
	if decoded, _ := decode(text); decoded != "" && isPrintable(decoded) {
		l.learnText(decoded, c)
	}
	documents := documentsIn(text)
	for i := range documents {
		l.learnInside(&documents[i], c, c.deliberate && isFlat(&documents[i]))
	}
	if len(documents) == 0 && strings.Contains(text, "\n") {
		l.learnLines(text, c)
	}
}

// learnInside takes the strings in a collection or a document. With all, it is a collection
// of secrets; else it has a secret somewhere in it, and most of it is ordinary configuration.
func (l *learner) learnInside(root *value.Value, c claim, all bool) {
	isOfPasswords := all && c.naming == ofPassword && !isRecord(root)
	var visit func(v *value.Value, key string, named naming)
	visit = func(v *value.Value, key string, named naming) {
		if v.IsScalar() && spreadsFromInside(key, v, named, all) {
			l.learnText(v.Text, claim{deliberate: c.deliberate || named >= certain, naming: named, nesting: c.nesting})
		} else if v.Kind == value.String {
			l.learnLabelled(v.Text, c.nesting)
		}
		for i := range v.Items {
			item := &v.Items[i]
			switch {
			case v.Kind == value.List:
				visit(item, key, named)
			case item.Key == "value":
				visit(item, cmp.Or(v.Get("name").Str(), item.Key), max(named, pairNaming(v)))
			case v == root && isOfPasswords && item.IsScalar(): // whatever its keys, as in {stage = "…", prod = "…"}
				visit(item, "", ofPassword)
			case item.Key != "name" || v.Get("value") == nil:
				visit(item, item.Key, memberNaming(v, item, named))
			}
		}
	}
	visit(root, root.Key, c.naming)
}

// isRecord tells {user = "…", password = "…"} from a map of passwords.
func isRecord(object *value.Value) bool {
	return slices.ContainsFunc(object.Items, func(member value.Value) bool {
		return member.Key == "value" || strings.EqualFold(member.Key, "password")
	})
}

func spreadsFromInside(key string, v *value.Value, named naming, all bool) bool {
	text := v.Text
	switch {
	case v.Kind == value.Bool, pointer.MatchString(text):
		return false
	case named.spreads(text, true):
		return true
	case !all && isFileName(key, text):
		return false
	case (looksRandom(text) || hasRandomPart(text) && !isDigest(key)) && (all || !isSetting(key, text)):
		return true
	case hintsAtSecret(key) && lastWord(key) != "name" && looksGenerated(text) && !looksLikeName(text):
		return true
	case isPlainKey(key):
		return all && len(text) >= minInsideLength
	case all, lastWord(key) == "pin", lastWord(key) == "salt":
		return true
	}
	return v.Kind == value.String && len(text) >= minInsideLength && !isOrdinary(text)
}

// isSetting is for a cloud's names, which mix cases and digits as a password does: policy = "AmazonS3FullAccess".
func isSetting(key, text string) bool {
	return isPlainKey(key) && isMostlyWords(text) && !strings.ContainsAny(text, "/:@=")
}

// isFileName is for a file that is named after its hash: filename = "builds/9f86d081….zip".
func isFileName(key, text string) bool { return fileWords[lastWord(key)] && fileName.MatchString(text) }

var (
	fileWords = words("filename file path")
	fileName  = regexp.MustCompile(`^[\w./-]+\.(zip|jar|tgz|gz|json)$`)
)

// isDigest is for the keys whose values look random and are not.
func isDigest(key string) bool { return digestWords[lastWord(key)] }

var digestWords = words("image tag digest sha commit revision version id ids")

// plainWords end the keys that say what their value is, and that it is no secret.
var plainWords = words(`name names user username login owner host hostname address endpoint domain port database db dbname schema
	engine driver protocol scheme region zone zones location env environment stage namespace cluster project account bucket
	id ids identifier arn type kind class tier size sku mode level version tag image repository registry description
	action actions resource resources principal service effect sid policy policies role roles status state`)

func isPlainKey(key string) bool { return plainWords[lastWord(key)] }

// isFlat reports whether a collection holds only scalars, as one that a person made for secrets does.
func isFlat(v *value.Value) bool {
	return !slices.ContainsFunc(v.Items, func(item value.Value) bool { return !item.IsScalar() })
}

var assignedLine = regexp.MustCompile(`^(?:export +)?([A-Za-z_]\w*)=["']?([^=].*?)["']?$`)

// learnLines catches a key that a template has indented, and the values of an environment file.
func (l *learner) learnLines(text string, c claim) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		key := ""
		if m := assignedLine.FindStringSubmatch(line); m != nil {
			key = m[1]
			line = m[2]
		}
		isCode := strings.ContainsAny(line, " \t") || strings.HasPrefix(line, "#") || strings.HasSuffix(line, ":")
		if !isCode && spreadsFromInside(key, &value.Value{Kind: value.String, Text: line}, unnamed, false) {
			l.learnText(line, c)
		}
	}
}

// learnLabelled takes what a text itself calls a secret.
func (l *learner) learnLabelled(text string, nesting int) {
	if len(text) < minLength || l.read[text] {
		return
	}
	l.read[text] = true
	for _, at := range findManifestData(findLabelled(findCredentials(nil, text), text, toSpread), text) {
		l.learnText(strings.Trim(at.of(text), "\"' \t\r\n"), claim{deliberate: true, nesting: nesting + 1})
	}
}
