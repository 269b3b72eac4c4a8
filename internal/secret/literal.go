package secret

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// This file judges a value by its own looks.

// longWord is longer than the words that people choose.
const longWord = 24

var (
	switches = words("true false yes no on off enabled disabled null none {} []")
	// pointer matches a value that says where a secret is kept, which a reviewer must see.
	pointer = regexp.MustCompile(`^(arn:aws[\w-]*:\S+|alias/\S+|projects/[^/\s]+/\S+|/subscriptions/\S+` +
		`|https://[\w-]+\.(vault|managedhsm)\.azure\.net/\S*|@Microsoft\.KeyVault\(.*\)` +
		`|\$\{[\w.:/-]+\}|\$\(\w+\)|\$[A-Z_]+|\{\{.*\}\})$`)
	hostName = regexp.MustCompile(`^([a-z0-9*-]+\.)+[a-z]{2,}\.?(:\d+)?$`)
	hexKey   = regexp.MustCompile(`^([a-z]+-)?[0-9a-f]{32,}$`)
	awsID    = regexp.MustCompile(`^[a-z]{1,12}-[0-9a-f]{17}$`)
	address  = regexp.MustCompile(`^(/|[a-z][a-z0-9+.-]*://)`)
)

// covers reports whether a value under such a name is hidden where it stands.
func (n naming) covers(text string) bool {
	text = strings.TrimSpace(text)
	switch {
	case n == unnamed, text == "", neverSecret(text), pointer.MatchString(text), isRange(text):
		return false
	case n >= certain:
		return true
	case n == faint:
		isRandom := func(part string) bool { return len(part) >= minInsideLength && looksRandom(part) }
		return slices.ContainsFunc(parts(text), isRandom) || hexKey.MatchString(text)
	case address.MatchString(text): // a URL's password is found by its form
		return hasRandomPart(text)
	case n == ambiguous:
		return len(text) >= minWordLength || strings.ContainsFunc(text, unicode.IsLetter) // PASSWORD_MIN_UPPER=1
	case n == leading:
		return len(text) >= minLength || strings.ContainsFunc(text, unicode.IsLetter)
	}
	return looksGenerated(text) && !looksLikeName(text)
}

// spreads reports whether such a value is also hidden wherever else it stands, though nothing marks it. A mistake
// then costs more. isUnseen says that the value itself is never shown, as a variable's is not, but only its copies.
func (n naming) spreads(text string, isUnseen bool) bool {
	switch {
	case !n.covers(text):
		return false
	case n == ofPassword, hasRandomPart(text):
		return true
	case isPath(text):
		return false
	}
	return n == certain || n == ambiguous && isUnseen || looksGenerated(text) && !looksLikeName(text)
}

// neverSecret reports whether a value says too little to be a secret, and too much to hide: a switch, or an open range.
func neverSecret(text string) bool {
	const longest = len("128.0.0.0/1, 0.0.0.0/1, ::/0")
	if len(text) > longest {
		return false
	}
	isNotOpen := func(item string) bool { return !isOpenRange(strings.TrimSpace(item)) }
	return switches[strings.ToLower(text)] || !slices.ContainsFunc(strings.Split(text, ","), isNotOpen)
}

func isOpenRange(text string) bool {
	if !strings.ContainsAny(text, ".:") {
		return false
	}
	if ip, err := netip.ParseAddr(text); err == nil {
		return ip.IsUnspecified() || text == "255.255.255.255"
	}
	prefix, err := netip.ParsePrefix(text)
	return err == nil && prefix.Bits() <= 1
}

func isRange(text string) bool {
	if len(text) > len("ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff/128") || !strings.Contains(text, "/") {
		return false
	}
	_, err := netip.ParsePrefix(text)
	return err == nil
}

// looksGenerated reports whether text has a run of characters that nobody would choose as a setting or a name.
func looksGenerated(text string) bool {
	const shortest = 8
	for field := range strings.FieldsSeq(text) {
		hasDigit := strings.ContainsFunc(field, unicode.IsDigit)
		hasLetter := strings.ContainsFunc(field, unicode.IsLetter)
		isLongWord := len(field) >= longWord && !strings.ContainsAny(field, "-_./")
		if len(field) >= shortest && hasDigit && hasLetter || isLongWord {
			return true
		}
	}
	return false
}

// looksRandom is the stricter test, for a value that no name says anything about.
func looksRandom(text string) bool {
	mixesCases := strings.ContainsFunc(text, unicode.IsUpper) && strings.ContainsFunc(text, unicode.IsLower)
	return mixesCases && looksGenerated(text) && !strings.ContainsAny(text, " :")
}

func isPath(text string) bool { return strings.Contains(text, "/") && looksLikeName(text) }

// looksLikeName reports whether text is words and numbers, as db-creds-2024 and eu-west-1a are.
func looksLikeName(text string) bool {
	const longestMixed = 6
	all := parts(text)
	isOfNoName := func(part string) bool {
		return alternations(part) > 0 && len(part) > longestMixed || len(part) >= longWord || strings.ContainsAny(part, "!#$%&*+=?^~")
	}
	return !slices.ContainsFunc(all, isOfNoName) && !areRandomGroups(all)
}

// areRandomGroups tells a code like 7GH2K-9QW4M from a name with a random suffix, and from app1-prod2.
func areRandomGroups(parts []string) bool {
	const (
		shortestGroup = 4 // k8s and ec2 are words
		mostOfAGroup  = 2
	)
	score := 0
	for _, part := range parts {
		if len(part) >= shortestGroup {
			score += min(alternations(part), mostOfAGroup)
		}
	}
	return score > mostOfAGroup
}

// alternations counts how often text goes from letters to digits, or back.
func alternations(text string) int {
	count := 0
	var previous rune
	for _, r := range text {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			continue
		}
		if previous != 0 && unicode.IsDigit(r) != unicode.IsDigit(previous) {
			count++
		}
		previous = r
	}
	return count
}

var longerWord = regexp.MustCompile(`[A-Z]?[a-z]{4,}`)

// isMostlyWords tells AmazonS3FullAccess and Standard_D2s_v3 from what a machine has made.
func isMostlyWords(text string) bool {
	const leastPercent = 60
	inWords := len(strings.Join(longerWord.FindAllString(text, -1), ""))
	letters := len(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), ""))
	return inWords > 0 && 100*inWords >= leastPercent*letters
}

// hasRandomPart is looksRandom for a text that may be a URL or a path.
func hasRandomPart(text string) bool {
	return !strings.Contains(text, " ") && slices.ContainsFunc(parts(text), func(part string) bool {
		return looksRandom(part) || len(part) >= longWord && strings.ContainsFunc(part, unicode.IsDigit)
	})
}

func parts(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("-_./: ", r) })
}

// isOrdinary reports whether text is of a kind that is configuration, however long it is.
func isOrdinary(text string) bool {
	isPlace := isRange(text) || hostName.MatchString(text) || awsID.MatchString(text) || address.MatchString(text) && looksLikeName(text)
	return isPlace || strings.ContainsAny(text, " :") && !address.MatchString(text) && looksLikeName(text)
}

// isWord reports whether text could be a part of an attribute's name, or of a document's own keys.
func isWord(text string) bool {
	const longest = 20
	isOfOneCase := text == strings.ToUpper(text) || text[1:] == strings.ToLower(text[1:])
	isNotOfAWord := func(r rune) bool { return !unicode.IsLetter(r) && r != '_' }
	return len(text) <= longest && isOfOneCase && !strings.ContainsFunc(text, isNotOfAWord)
}

func isAlphanumeric(c byte) bool { return 'a' <= c|' ' && c|' ' <= 'z' || '0' <= c && c <= '9' }
