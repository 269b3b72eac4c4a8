package secret

import (
	"slices"
	"strings"
	"unicode"
)

var (
	// secretWords make a name a secret's, also at the end of a word, as in PGPASSWORD.
	secretWords = []string{"password", "passwords", "passwd", "passphrase", "secret", "token", "apikey", "credentials"}
	// shortWords do so only as the last of several words: PWD alone is a directory.
	shortWords = []string{"pass", "pwd", "pw"}
	// keyKinds make the word "key" after them a secret's.
	keyKinds = []string{"api", "private", "access", "signing", "master", "license", "routing", "account"}
	// aboutWords end a name that tells about a secret without holding it.
	aboutWords = []string{
		"id", "ids", "arn", "arns", "name", "names", "ref", "path", "file", "dir", "url", "uri", "endpoint",
		"type", "kind", "version", "ttl", "length", "policy", "enabled", "required", "mode", "method", "format",
		"algorithm", "expiry", "expiration", "validity", "units", "duration", "lifetime", "days", "date", "time",
		"prefix", "namespace", "provider", "source", "status", "state", "description", "header", "issuer", "audience",
		"permissions", "schedule", "authentication", "scope", "scopes", "count", "age", "interval", "period", "manager", "store",
	}
)

// Named reports whether name, in any case style, calls its value a secret.
func Named(name string) bool {
	// In token.actions.githubusercontent.com:sub, what is named comes after the colon.
	name = name[strings.LastIndexByte(name, ':')+1:]
	if !hintsAtSecret(name) {
		return false
	}
	words := splitWords(name)
	last := len(words) - 1
	if slices.Contains(aboutWords, words[last]) && !strings.HasPrefix(name, "TF_TOKEN_") {
		return false
	}
	isWorkingDirectory := len(words) == 1 && words[0] == "pwd"
	for i, word := range words {
		switch {
		case slices.ContainsFunc(secretWords, func(w string) bool { return strings.HasSuffix(word, w) }),
			word == "key" && i > 0 && slices.Contains(keyKinds, words[i-1]),
			i == last && !isWorkingDirectory && slices.Contains(shortWords, word):
			return true
		}
	}
	return false
}

// hintsAtSecret is the wider test, for keys inside what is sensitive anyway.
func hintsAtSecret(key string) bool {
	for i := 0; i+1 < len(key); i++ {
		for _, hint := range hints[key[i]|' '] { // in lower case
			if end := i + len(hint); end <= len(key) && key[i+1]|' ' == hint[1] && strings.EqualFold(key[i:end], hint) {
				return true
			}
		}
	}
	return false
}

// hints are listed by their first letter, since every key of a plan is tested.
var hints = [256][]string{'p': {"pass", "pw"}, 's': {"secret"}, 't': {"token"}, 'k': {"key"}, 'c': {"credential"}}

// splitWords lowers snake_case, kebab-case, dotted and camelCase names into words.
func splitWords(name string) []string {
	var b strings.Builder
	var previous rune
	for _, r := range name {
		startsCamelWord := unicode.IsUpper(r) && unicode.IsLower(previous)
		if startsCamelWord || !unicode.IsLetter(r) {
			b.WriteByte(' ')
		}
		if unicode.IsLetter(r) {
			b.WriteRune(unicode.ToLower(r))
		}
		previous = r
	}
	return strings.Fields(b.String())
}
