package secret

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// naming is how firmly a name calls its value a secret.
type naming uint8

const (
	unnamed naming = iota
	// faint is a chosen name that only touches on secrets, or stands in a map of them: STRIPE_KEY.
	faint
	// doubtful has a secret's word, and may as well be a setting's: http_tokens, password_hasher.
	doubtful
	// leading is doubtful where people choose the names, and may put the noun first: TOKEN_GITHUB.
	leading
	// ambiguous is as often the name of what says which secret to use: DB_SECRET, routing_key.
	ambiguous
	certain // client_secret, private_key_pem
	ofPassword
)

func words(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

var (
	// passwordWords and secretWords also count at the end of a word, as in PGPASSWORD.
	passwordWords = []string{"password", "passwords", "passwd", "passphrase"}
	secretWords   = []string{"secret", "token", "credentials"}
	// notPasswords end in "pass" as dbpass does.
	notPasswords = words("bypass compass userpass multipass overpass askpass")
	// shortWords count only as the last word: pass_through is no password.
	shortWords = words("pwd pw")
	// mentionWords are as often a setting's or a reference's.
	mentionWords = words("secrets tokens credential authorization")
	// slangWords are what people, and no schema, may call a secret: DB_PASS_PROD, DB_CREDS, GITHUB_PAT.
	slangWords = words("pass pwd pw creds psk pat")
	// keyKinds make the word "key" after them a secret's, also in one word.
	keyKinds = words(`api private access signing master license routing account auth authorization encryption shared preshared secret
		app application integration ingestion subscription session hmac jwt`)
	// holderWords may follow a secret's word in the name of what holds it.
	holderWords = words(`value values string text plain plaintext raw data content contents body binary json map hash
		base b encoded pem openssh pkcs wo v primary secondary old new current previous`)
	// aboutWords end a name that tells about a secret without holding it.
	aboutWords = words(`id ids arn arns name names ref reference alias label path paths file dir url uri endpoint location
		type types kind version versions mode method methods format algorithm spec usage encryption sha md fingerprint thumbprint
		ttl length size bits count uses age interval period expiry expiration validity units duration lifetime
		days hours minutes seconds date time utc timestamp set history prevention rotation strategy direction action expression template
		policy policies enabled required permissions scope scopes cidrs audience audiences aud domains issuer claim claims supported
		prefix suffix namespace provider vendor source status state description header headers host config storage generation
		schedule authentication manager store param parameter properties list keys
		len limit attempts retries rounds iterations cost timeout complexity hasher encoder expire expires in region role table bucket vault`)
	// realSecrets make the word "secret" or "credentials" after them the thing itself.
	realSecrets = words("client app api shared consumer webhook signing jwt oauth session cookie auth")
	// collectionWords are the aboutWords that, in a name which someone chose, may hold the secret after all.
	collectionWords = words("keys list set config header headers in region role table bucket vault")
	// publicWords, just before a secret's word, make it something else.
	publicWords = words("public kms existing max min")
	// harmlessTokens are the kinds of token that are published, or only tell one request or version from another.
	harmlessTokens = words("creation update lock version sync idempotency page next site dkim")
)

// Named reports whether a name that someone chose, in any case style, calls its value a secret.
func Named(name string) bool {
	return namingOf(name, true) >= leading && !strings.EqualFold(name, "pwd") // that alone is the working directory
}

// namingOf reads a name. isFree says that a person chose it, as a map's key or a
// variable's name, and no provider's schema, whose names end in their noun.
func namingOf(name string, isFree bool) naming {
	// In token.actions.githubusercontent.com:sub, what is named comes after the colon.
	if host, claim, found := strings.Cut(name, ":"); found && strings.Contains(host, ".") {
		name = claim
	}
	if !hintsAtSecret(name) {
		return unnamed
	}
	if strings.HasPrefix(name, "TF_TOKEN_") { // a host's name follows
		return certain
	}
	all := splitWords(name)
	at, found := lastSecretWord(all)
	last := all[len(all)-1]
	purpose := slices.Index(all, "for")
	switch {
	case found == unnamed && isFree && !aboutWords[last] && (last == "auth" || slices.ContainsFunc(all, isSlang)):
		return doubtful
	case found == unnamed, purpose > 0 && aboutWords[all[purpose-1]]: // as in secret_version_for_token
		return unnamed
	case aboutWords[last] && (!isFree || !collectionWords[last]), isHarmless(all[:at+1]) && (!isFree || all[max(at-1, 0)] == "public"):
		return unnamed
	case aboutWords[last], isHarmless(all[:at+1]), !isFree && name == "pass":
		return doubtful
	case name == "secretKey": // in Kubernetes, the key of a Secret
		return ambiguous
	}
	return withFollowing(found, all[at], all[at+1:], isFree)
}

func isSlang(word string) bool { return slangWords[word] }

// withFollowing weighs a secret's word by the words that come after it.
func withFollowing(found naming, word string, following []string, isFree bool) naming {
	switch {
	case slices.Equal(following, []string{"key"}) && (found == ofPassword || word == "token"): // it says where one is kept
		return doubtful
	case !slices.ContainsFunc(following, func(word string) bool { return !holderWords[word] && word != "key" }):
		return found
	case isFree && found == ofPassword:
		return ambiguous
	case isFree && found != doubtful:
		return leading
	}
	return doubtful
}

func lastSecretWord(all []string) (at int, found naming) {
	for i, word := range slices.Backward(all) {
		before := ""
		if i > 0 {
			before = all[i-1]
		}
		if found := namingOfWord(word, before, i == len(all)-1); found != unnamed {
			return i, found
		}
	}
	return 0, unnamed
}

func namingOfWord(word, before string, isLast bool) naming {
	endsIn := func(suffix string) bool { return strings.HasSuffix(word, suffix) }
	kind, isKey := strings.CutSuffix(strings.TrimSuffix(word, "s"), "key")
	kind = cmp.Or(kind, before)
	isShortPassword := shortWords[word] || endsIn("pass") && !notPasswords[word]
	switch {
	case slices.ContainsFunc(passwordWords, endsIn), isShortPassword && isLast:
		return ofPassword
	case mentionWords[word], isKey && keyKinds[kind] && endsIn("s"):
		return doubtful
	case (word == "secret" || word == "credentials") && !realSecrets[before], isKey && kind == "routing":
		return ambiguous
	case slices.ContainsFunc(secretWords, endsIn), isKey && keyKinds[kind]:
		return certain
	}
	return unnamed
}

// isHarmless takes the words up to and with the secret's own.
func isHarmless(words []string) bool {
	last := len(words) - 1
	if strings.HasPrefix(words[last], "token") && last > 0 && harmlessTokens[words[last-1]] {
		return true
	}
	return last > 0 && publicWords[words[last-1]] || last > 1 && words[last] == "key" && publicWords[words[last-2]]
}

// hasSecretName reports whether any name in a text may be a secret's. One that JSON gives no value does not count.
func hasSecretName(text string) bool {
	for at := nextHint(text); at >= 0; at = nextHint(text) {
		start := at
		end := at
		for start > 0 && (isOfName(text[start-1]) || text[start-1] == '.') {
			start--
		}
		for end < len(text) && (isOfName(text[end]) || text[end] == '.') {
			end++
		}
		name := text[start:end]
		text = text[end:]
		isUnset := strings.HasPrefix(text, `":null`) || strings.HasPrefix(text, `":""`) || strings.HasPrefix(text, `":false`)
		if !isUnset && namingOf(name, true) != unnamed {
			return true
		}
	}
	return false
}

func isOfName(c byte) bool { return isAlphanumeric(c) || c == '_' || c == '-' }

// hintsAtSecret is a quick test that every name of a secret passes.
func hintsAtSecret(text string) bool { return nextHint(text) >= 0 }

// nextHint returns where the first hint starts in text, or -1.
func nextHint(text string) int {
	for i := 0; i+1 < len(text); i++ {
		if !startsHint[text[i]|' '][text[i+1]|' '] { // in lower case
			continue
		}
		for _, hint := range hints {
			end := i + len(hint)
			isThere := end <= len(text) && strings.EqualFold(text[i:end], hint)
			if isThere && (hint != wordHint || isWordEdge(text, i) && isWordEdge(text, end)) {
				return i
			}
		}
	}
	return -1
}

var hints = []string{"auth", "cred", "key", "pass", "pw", "psk", wordHint, "secret", "token"}

// startsHint knows the hints by their first two letters, since all of a plan's text is searched for them.
var startsHint = func() (pairs [256][256]bool) {
	for _, hint := range hints {
		pairs[hint[0]][hint[1]] = true
	}
	return pairs
}()

// wordHint counts only as a whole word, since path and compat have it too.
const wordHint = "pat"

// isWordEdge reports whether splitWords would split text before a byte.
func isWordEdge(text string, at int) bool {
	if at == 0 || at == len(text) {
		return true
	}
	before := rune(text[at-1])
	after := rune(text[at])
	return !unicode.IsLetter(before) || !unicode.IsLetter(after) || unicode.IsLower(before) && unicode.IsUpper(after)
}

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

func lastWord(name string) string {
	isNoLowerLetter := func(r rune) bool { return r < 'a' || r > 'z' }
	if last := name[strings.LastIndexByte(name, '_')+1:]; last != "" && !strings.ContainsFunc(last, isNoLowerLetter) {
		return last // as in most names, which spares splitting them
	}
	all := splitWords(name)
	if len(all) == 0 {
		return ""
	}
	return all[len(all)-1]
}
