package secret

import (
	"regexp"
	"slices"
	"strings"
)

// Each of these patterns matches a secret, in its first group, by what stands around it.
var (
	inAddresses = []pattern{
		// A password may hold a slash, but in https://host:443/a@b the digits are a port.
		when("://", `://[^/\s:@\["]*:([^\s/"]+|(?:\d*[^\s\d/"]|/)[^\s"]*?)@`),
		when("sql://", `sql://[^/\s:@\["]*:([^\s"]+?)@`),
		when("@tcp(", `[\w.-]:([^\s"]+)@tcp\(`),
		when("@unix(", `[\w.-]:([^\s"]+)@unix\(`),
		when("@", `(?:^|[\s"'=])[\w.-]+:([^\s"/@:]{6,})@(?:[\w.-]*[^\d\W]\d{0,2}|[\d.]+|[a-z]{1,2}\d+|[\w.-]*[.-]\w+)?(?::\d{2,5}(?:[/\s"']|$)|/\w)`),
		when("jdbc:oracle:", `jdbc:oracle:\w+:\w+/([^\s"]+)@`),
		when("sig=", `(?:^|[?&;]|\\u0026)sig=([^\s&;"'\\<]{8,})`),
		when("ignature=", `(?:[?&;]|\\u0026)(?:[Xx]-\w+-)?[Ss]ignature=([^\s&;"'\\<]{8,})`),
		when("?", `://[^\s"]*[?&](?:code|key)=([^\s&"'\\<]{20,})`),
	}
	inHeaders = []pattern{
		when("Bearer ", `Bearer ([A-Za-z0-9._~+/=-]{16,})`),
		when("Basic ", `Basic ([A-Za-z0-9+/]{6,}[0-9+/=][A-Za-z0-9+/=]*)`),
	}
	inCommands = []pattern{
		when("curl", curlUser+`(?:"[^\s:"]*"|'[^\s:']*'|[^\s:"']*):("[^"\n]+"|'[^'\n]+'|[^\s"']+)`),
		when("curl", curlUser+`"[^\s:"]*:([^"\n]+)`),
		when("curl", curlUser+`'[^\s:']*:([^'\n]+)`),
		when(" login", `\b(?:docker|podman|buildah|skopeo|nerdctl|crane|oras|registry|az|acr|oc|cf)(?:\.exe)? login\b`+arguments+`\s-p[ =]*`+word),
		when("--password-stdin", `\b(?:echo|printf)(?: -n| ["']?%s["']?)? `+word+` *\|[^\n|]*--password-stdin`),
		when("mysql", `(?:^|[\s"'(|;&\\\x60]|bin/)mysql\w*(?:\.exe)?(?: `+arguments+`)?\s-p`+word),
		when("mariadb", `\bmariadb[\w-]*\b`+arguments+`\s-p`+word),
		when("mongo", `\bmongo(?:sh|dump|restore|import|export)?(?:\.exe)?\s`+arguments+`-p +`+word),
		when("sshpass", `\bsshpass(?:\.exe)?\s+-p *`+word),
		when("redis-cli", `\bredis-cli\b`+arguments+`\s-a +`+word),
		when("sqlcmd", `\bsqlcmd\b`+arguments+`\s-P *`+word),
		when("ldap", `\bldap(?:search|add|modify|delete|passwd)\b`+arguments+`\s-w +`+word),
		when("htpasswd", `\bhtpasswd(?:\.exe)? +-\w*b\w*`+arguments+` `+word+` *(?:$|[\n|;&>])`),
		when("chpasswd", `\becho ["']?[\w.-]+:([^\n|]+?)["']? *\|[^\n|]*chpasswd`),
		when(" pass:", `\s-pass\w* pass:`+word),
		when("configure set", `\baws(?:\.exe)? configure set \S*(?:secret_access_key|session_token) +`+word),
		when("machine ", `\bmachine \S+\s+login \S+\s+password +`+word),
		when("IDENTIFIED", `\bIDENTIFIED (?:WITH \w+ )?BY '([^'\n]+)'`),
		when("identified", `\bidentified (?:with \w+ )?by '([^'\n]+)'`),
		when("password '", `(?i)\b(?:create|alter) (?:role|user) [^\n;']*\bpassword '([^'\n]+)'`),
		when("requirepass ", `(?m)(?:^\s*|--)requirepass +`+word),
		when("PASSWORD '", `\bPASSWORD '([^'\n]+)'`),
	}
	// userOfURL matches the user of a URL, who may be a token.
	userOfURL = when("@", `https?://([^/\s:@"]+)(?::[^\s/@"]*)?@`)
)

const (
	arguments = `(?:[^\n|;&]|\\\n){0,300}?`
	word      = `("[^"\n]+"|'[^'\n]+'|[^\s"'-][^\s;|&"']*)`
	curlUser  = `\bcurl\b` + arguments + `\s(?:-[a-zA-Z]*[uU]|--(?:proxy-)?user)[ =]*`
)

// findCredentials returns the secrets that the form of a URL, a connection string, a header or a command shows.
func findCredentials(found []span, text string) []span {
	const shortest = len("a://b:c@d")
	if len(text) < shortest || !strings.ContainsAny(text, "@= ") {
		return found
	}
	found = findFirstGroups(found, text, inAddresses)
	for _, m := range userOfURL.matches(text) {
		user := group(m, 1)
		if name := user.of(text); looksRandom(name) || len(name) >= minInsideLength && looksGenerated(name) {
			found = appendLiteral(found, text, user)
		}
	}
	return findInCommands(findFirstGroups(found, text, inHeaders), text)
}

func findInCommands(found []span, text string) []span {
	if !strings.Contains(text, " ") {
		return found
	}
	isPorts := func(at span) bool { return portMapping.MatchString(at.of(text)) }
	return append(found, slices.DeleteFunc(findFirstGroups(nil, text, inCommands), isPorts)...)
}

// portMapping is what -p takes in docker run --name mysql -p 3306:3306.
var portMapping = regexp.MustCompile(`^["']?(?:[\d.]+:)?\d+:\d+(?:/\w+)?["']?$`)

func findFirstGroups(found []span, text string, patterns []pattern) []span {
	for _, p := range patterns {
		for _, m := range p.matches(text) {
			found = appendLiteral(found, text, group(m, 1))
		}
	}
	return found
}
