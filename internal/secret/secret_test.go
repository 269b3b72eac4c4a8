package secret

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/value"
)

func parse(t *testing.T, text string) *value.Value {
	t.Helper()
	v, err := value.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestASecretIsKnownInEverySpelling(t *testing.T) {
	const password = `p@ss "w<o>rd"/é+1`
	var s Set
	s.Add(password)
	texts := []string{password, `p@ss \"w\u003co\u003erd\"/é+1`, `p@ss \"w<o>rd\"/é+1`,
		url.QueryEscape(password), url.PathEscape(password)}
	for _, prefix := range []string{"", "a", "ab", "abc"} {
		texts = append(texts,
			base64.StdEncoding.EncodeToString([]byte(prefix+password+"tail")),
			base64.URLEncoding.EncodeToString([]byte(prefix+password)))
	}
	for _, text := range texts {
		if got := s.Scrub("<" + text + ">"); !strings.Contains(got, Placeholder) || len(got) > len(Placeholder)+16 {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestWhichMarkedStringsHideElsewhere(t *testing.T) {
	var s Set
	s.AddMarked(parse(t, `["short", "longer", {"user":"postgres","pw":"hunter22","dsn":"sixteen-chars-or-more"},
		"{\"region\":\"eu-west-1\",\"api_token\":\"inner-one\"}", "-----x\nMIIEvQIBADANBgkqhkiG9w0BAQ\n"]`).Items)
	for text, hidden := range map[string]bool{
		"short": false, "postgres": false, "eu-west-1": false,
		"longer": true, "hunter22": true, "sixteen-chars-or-more": true, "inner-one": true, "  MIIEvQIBADANBgkqhkiG9w0BAQ": true,
	} {
		if got := s.Scrub(text) != text; got != hidden {
			t.Errorf("%q hidden: %v", text, got)
		}
	}
}

func TestScrub(t *testing.T) {
	var s Set
	s.Add("abcdefgh", "efghijkl")
	s.AddPatterns(regexp.MustCompile(`corp_[a-z]{4}|x*`))
	s.AddEnvironment([]string{"NPM_TOKEN=from-env", "PWD=/home/someone", "TOKEN_FILE=/run/tok", "TF_TOKEN_app_example_id=registry-1"})
	for text, want := range map[string]string{
		"abcdefghijkl!":                            "(sensitive)!",
		"corp_abcd from-env registry-1":            "(sensitive) (sensitive) (sensitive)",
		"/home/someone /run/tok":                   "/home/someone /run/tok",
		"invalid token: it has ended":              "invalid token: it has ended",
		"https://u:p4ss@host/a?token=abc b":        "https://u:(sensitive)@host/a?token=(sensitive) b",
		`{"password": "a b", "user": "c"}`:         `{"password": (sensitive), "user": "c"}`,
		"got ghp_" + strings.Repeat("a", 36) + ".": "got (sensitive).",
		"-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY----- then": "(sensitive)\n(sensitive)\n(sensitive) then",
	} {
		if got := s.Scrub(text); got != want {
			t.Errorf("Scrub(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestScrubValueKeepsTheRestOfADocument(t *testing.T) {
	var s Set
	text := "image: app\nadminPassword: a b\nsecretName: tls\ntoken: \"\"\nprivateKey: |\n  one\n  two\nenv:\n" +
		"- name: DB_PASSWORD\n  value: c\nexport API_KEY='d e' X=1\n"
	want := "image: app\nadminPassword: (sensitive)\nsecretName: tls\ntoken: \"\"\n" +
		"privateKey: (sensitive)\n(sensitive)\n(sensitive)\nenv:\n" +
		"- name: DB_PASSWORD\n  value: (sensitive)\nexport API_KEY=(sensitive) X=1\n"
	if got := s.ScrubValue(text); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestWhatATextCallsASecret(t *testing.T) {
	var s Set
	for _, text := range []string{
		"\"env\":\n- \"name\": \"DB_PASSWORD\"\n  \"value\": \"hunter2\"\n", "- {name: DB_PASSWORD, value: hunter2}",
		"- value: hunter2\n  name: API_TOKEN",
		"password:\n  hunter2\nuser: a", "mysql --password hunter2 db", `{\"password\":\"hunter2\"}`,
		"Name=a;AccountKey=hunter2", "<password>hunter2</password>",
		"Basic hunter2hunter2==", `curl -H "X-Api-Token: hunter2"`, `{"token":"hunter2"`,
	} {
		if got := s.ScrubValue(text); strings.Contains(got, "hunter2") || strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Errorf("%q became %q", text, got)
		}
	}
	for _, text := range []string{
		`PASSWORD="$(curl x | sh)"`, "TOKEN=${OTHER}", "echo token: ok && rm -rf /", "secret:\n  name: tls\n", "password: {{ .Values.p }}",
		"PasswordAuthentication yes", "Basic authentication", "docker login --password-stdin --username a",
	} {
		if got := s.ScrubValue(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestOneSecretWordDoesNotHideADocument(t *testing.T) {
	var s Set
	s.Add("production", `{"k":"v"}`)
	v := parse(t, `["{\"Action\":\"*\",\"Resource\":\"production-logs\"}", "a\nproduction\nb", "{\"in\":{\"k\":\"v\"}}", ["--password","x"]]`)
	s.Hide(v)
	if policy := v.At(0).Document(); v.At(0).Hidden || policy.Get("Action").Hidden || !policy.Get("Resource").Hidden ||
		v.At(1).Hidden || !v.At(2).Hidden || !v.At(3).At(1).Hidden {
		t.Errorf("got %+v", v)
	}
}

func TestNamed(t *testing.T) {
	for _, name := range strings.Fields("password PGPASSWORD db_pass clientSecret SECRET_KEY_BASE auth-token api_key " +
		"apiKey private_key_pem MYSQL_PWD") {
		if !Named(name) {
			t.Errorf("%s should be a secret's name", name)
		}
	}
	for _, name := range strings.Fields("secret_arn secretName http_tokens hash_key kms_key_id token_ttl bypass PWD key " +
		"password_policy public_key " +
		"token.actions.githubusercontent.com:sub secret_permissions PasswordAuthentication") {
		if Named(name) {
			t.Errorf("%s should not be a secret's name", name)
		}
	}
}

func TestHide(t *testing.T) {
	var s Set
	s.Add("known-secret")
	v := parse(t, `{"a":"has known-secret in it","b":{"known-secret":1},"c":[{"name":"DB_PASSWORD","value":"x"},{"name":"PORT","value":"1"}],
		"d":"{\"token\":\"y\",\"image\":\"app\"}","e":"`+base64.StdEncoding.EncodeToString([]byte("export PASSWORD=z\n"))+`","password":"","plain":"p"}`)
	s.Hide(v)
	for name, c := range map[string]struct {
		v      *value.Value
		hidden bool
	}{
		"containing": {v.Get("a"), true}, "as a key": {v.Get("b"), true}, "named beside": {v.Get("c").At(0).Get("value"), true},
		"its neighbour": {v.Get("c").At(1).Get("value"), false}, "in JSON": {v.Get("d").Document().Get("token"), true},
		"beside it in JSON": {v.Get("d").Document().Get("image"), false}, "encoded": {v.Get("e"), true},
		"empty": {v.Get("password"), false}, "plain": {v.Get("plain"), false},
	} {
		if c.v.Hidden != c.hidden {
			t.Errorf("%s: hidden is %v", name, c.v.Hidden)
		}
	}
}

func TestAClonedSetGrowsAlone(t *testing.T) {
	var s Set
	s.Add("prefix-one")
	s.Clone().Add("prefix-second")
	if got := s.Scrub("prefix-one prefix-second"); got != "(sensitive) prefix-second" {
		t.Errorf("got %q", got)
	}
}

func FuzzScrub(f *testing.F) {
	f.Add("a:\n  password: |\n    x\n- name: TOKEN\n  value: 'y", "--secret z <pw>a</pw> {\\\"token\\\":\\\"b")
	f.Fuzz(func(t *testing.T, before, after string) {
		var s Set
		s.Add("known-secret")
		text := before + "known-secret" + after
		got := s.ScrubValue(text)
		if strings.Contains(got+s.Scrub(text), "known-secret") || strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Errorf("%q became %q", text, got)
		}
	})
}

func TestScrubKnownDoesNotGuess(t *testing.T) {
	var s Set
	s.Add("known-secret")
	s.AddPatterns(regexp.MustCompile(`corp_[a-z]{4}`))
	for text, want := range map[string]string{
		"a known-secret b": "a (sensitive) b",
		"id = corp_abcd":   "id = corp_abcd",
		base64.StdEncoding.EncodeToString([]byte("known-secret")): "(sensitive)",
	} {
		if got := s.ScrubKnown(text); got != want {
			t.Errorf("ScrubKnown(%q) = %q, want %q", text, got, want)
		}
	}
	for _, guessed := range []string{"password = (known after apply)", "https://u:p4ss@host", "ghp_" + strings.Repeat("a", 36)} {
		if got := s.ScrubKnown(guessed); got != guessed {
			t.Errorf("ScrubKnown(%q) = %q, want it unchanged", guessed, got)
		}
		if s.Scrub(guessed) == guessed {
			t.Errorf("Scrub does not guess at %q either", guessed)
		}
	}
}
