package secret

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/test/planted"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
	"github.com/tfwarden/tfwarden/internal/value"
)

func quote(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

// resource is an entry of a state. A type may start with "data.".
func resource(resourceType, values, mask string) string {
	mode := "managed"
	if name, isData := strings.CutPrefix(resourceType, "data."); isData {
		mode = "data"
		resourceType = name
	}
	return `{"address":"a.b","mode":"` + mode + `","type":"` + resourceType + `","values":` + values + `,"sensitive_values":` + mask + `}`
}

func learnFrom(t *testing.T, declared DeclaredOutputs, resources ...string) *Set {
	t.Helper()
	p, err := plan.ReadState(strings.NewReader(`{"values":{"root_module":{"resources":[` + strings.Join(resources, ",") + `]}}}`))
	testkit.NoError(t, err)
	s := &Set{}
	s.AddContents(&p.Contents, declared)
	return s
}

// wantSpread takes texts with spaces between them.
func wantSpread(t *testing.T, s *Set, spreads, stays string) {
	t.Helper()
	for text := range strings.FieldsSeq(spreads) {
		if got := s.ScrubKnown("<" + text + ">"); got != "<"+Placeholder+">" {
			t.Errorf("%s should spread, and is %s", text, got)
		}
	}
	for text := range strings.FieldsSeq(stays) {
		if got := s.ScrubKnown(text); got != text {
			t.Errorf("%s should stay, and is %s", text, got)
		}
	}
}

func TestWhatSpreads(t *testing.T) {
	const (
		marksValue = `{"value":true}`
		marksInput = `{"input":true}`
	)
	parameter := func(name, kind, text string) string {
		return `{"name":"` + name + `","type":"` + kind + `","value":"` + text + `"}`
	}
	input := func(text string) string { return resource("a_b", `{"input":`+quote(text)+`}`, marksInput) }
	for name, c := range map[string]struct {
		resources      []string
		spreads, stays string
	}{
		"what is marked, however plain": {[]string{input("production")}, "production", ""},
		"but nothing short":             {[]string{input("prod"), input("12345")}, "", "prod 12345"},
		"unless it is a password":       {[]string{resource("a_b", `{"password":"admin"}`, `{"password":true}`)}, "admin", "administrator"},
		"no switch and no open range": {
			[]string{input("enabled"), input("Disabled"), input("0.0.0.0/0"), input("0.0.0.0/0,::/0"), input("10.0.0.0/8")},
			"10.0.0.0/8", "enabled Disabled 0.0.0.0/0 0.0.0.0/0,::/0",
		},
		"a parameter that is secure, or named so": {
			[]string{
				resource("aws_ssm_parameter", parameter("/a", "SecureString", "secure"), marksValue),
				resource("aws_ssm_parameter", parameter("/db/password", "String", "letmein"), marksValue),
				resource("aws_ssm_parameter", parameter("/stage", "String", "production"), marksValue),
				resource("aws_ssm_parameter", parameter("/url", "String", "postgres://app:hunter22@database/app"), marksValue),
			},
			"secure letmein hunter22", "production database",
		},
		"not the marks that a plain parameter passes on": {
			[]string{input("subnet-a"), resource("data.aws_ssm_parameter", parameter("/subnets", "StringList", "subnet-a,subnet-b"), marksValue)},
			"", "subnet-a",
		},
		"though a password stays one": {
			[]string{resource("a_b", `{"password":"staging"}`, `{"password":true}`), resource("data.aws_ssm_parameter", parameter("/a", "String", "staging"), marksValue)},
			"staging", "",
		},
		"parameters by path": {
			[]string{resource("data.aws_ssm_parameters_by_path",
				`{"names":["/a","/b","/token"],"types":["String","SecureString","String"],"values":["ordinary","secure","by-name"]}`, `{"values":true}`)},
			"secure by-name", "ordinary",
		},
		"a workspace's outputs": {
			[]string{resource("data.tfe_outputs", `{"values":{"vpc":"vpc-0123456789abcdef0","pin":"letmein"},"nonsensitive_values":{"vpc":"x"}}`, `{"values":true}`)},
			"letmein", "vpc-0123456789abcdef0",
		},
		"a map of secrets, less what it calls plain": {
			[]string{resource("a_b", `{"input":{"alice":"letmein","user":"postgres","region":"eu-west-1"}}`, marksInput)},
			"letmein", "postgres eu-west-1",
		},
		"of a set that is marked for one element, only the likely": {
			[]string{resource("a_b", `{"input":[{"name":"db.password","value":"letmein"},{"name":"service.annotations.kind","value":"internal"},`+
				`{"name":"a","value":"Tr0ub4dor-3x"}]}`, marksInput)},
			"letmein Tr0ub4dor-3x", "internal service.annotations.kind",
		},
		"inside JSON": {
			[]string{input(`{"db":{"mode":"replica","api_token":"inner-one","dsn":"sixteen-chars-or-more","role":"arn:aws:iam::1:role/application"}}`)},
			"inner-one sixteen-chars-or-more", "replica arn:aws:iam::1:role/application",
		},
		"inside YAML": {
			[]string{input("imagePullSecrets:\n- a\nimage: ghcr.io/acme/application\n---\nsentry:\n  dsn: sixteen-chars-or-more\n  pin: 123456\n")},
			"sixteen-chars-or-more 123456", "imagePullSecrets: ghcr.io/acme/application",
		},
		"inside gzip": {[]string{input(planted.Gzip("#!/usr/local/bin/bash\nexport DB_PASSWORD=letmein\n"))}, "letmein", "#!/usr/local/bin/bash"},
		"the lines of a key, and an environment file": {
			[]string{input("-----x\nMIIEvQIBADANBgkqhkiG9w0BAQ==\n"), input("MODE=replica\nDSN=sixteen-chars-or-more\n")},
			"MIIEvQIBADANBgkqhkiG9w0BAQ== sixteen-chars-or-more", "replica",
		},
		"what only a name calls secret": {
			[]string{resource("a_b", `{"env":{"DB_PASSWORD":"letmein","SECRET_BACKEND":"consul"},"script":"a\nexport API_TOKEN=in-script\nSECRET_DRIVER=filesystem"}`, `{}`)},
			"letmein in-script", "consul filesystem",
		},
		"a personal access token, and no path": {
			[]string{resource("a_b", `{"env":{"GITHUB_PAT":"`+generated+`","ASSET_PATH":"Zq8vK2mXw9Lp4Rt7"}}`, `{}`)}, generated, "Zq8vK2mXw9Lp4Rt7",
		},
		"the data of a Secret, decoded too": {
			[]string{resource("a_b", `{"manifest":{"kind":"Secret","data":{"cookie":"`+planted.Base64("letmein")+`","username":"`+planted.Base64("postgres")+`"}}}`, `{}`)},
			"letmein", "postgres",
		},
		"what looks random, under any key": {
			[]string{input(`{"n":{"database":"Zq8vK2mXw9Lp4Rt7","endpoint":"https://h/hook/Xk29fjQ0aPz81","api_keys":["abcdef123456"],"dbpass":"hunter22"}}`)},
			"Zq8vK2mXw9Lp4Rt7 https://h/hook/Xk29fjQ0aPz81 abcdef123456 hunter22", "",
		},
		"not the configuration around a secret": {
			[]string{input(`[{"environment":[{"name":"QUEUE_NAME","value":"orders-production-events"},{"name":"ALLOWED","value":"192.168.100.0/24"}],` +
				`"hosts":["orders.example.com"],"group":"/ecs/orders/application","window":"sun:05:00-sun:06:00","tolerations":[{"key":"dedicated"}]}]`)},
			"", "orders-production-events 192.168.100.0/24 orders.example.com /ecs/orders/application sun:05:00-sun:06:00 dedicated",
		},
		"not what says which secret to use": {
			[]string{resource("a_b", `{"env":{"DB_SECRET":"prod/orders/db","NPM_TOKEN":"/ci/npm"},"routing_key":"orders",`+
				`"yaml":"envFromSecret: grafana\nsecretKey: username\nimage: nginx:latest@sha256:12345\n"}`, `{}`)},
			"", "prod/orders/db /ci/npm orders grafana username latest",
		},
		"not a package that is named after its hash": {
			[]string{input(`{"build":{"filename":"builds/e3f716432585cd99d430e51ab7c2d4f8.zip","path":"/hooks/k3J9x2P8q7W1z5M4n6Ab"}}`)},
			"/hooks/k3J9x2P8q7W1z5M4n6Ab", "builds/e3f716432585cd99d430e51ab7c2d4f8.zip",
		},
		"not a cloud's names beside a secret": {
			[]string{input(`{"iam":{"policy":"AmazonS3FullAccess"},"vm":{"size":"Standard_D2s_v3"},"ssl_policy":"ELBSecurityPolicy-TLS-1-0-2015-04",` +
				`"admin":"Summer2024Sunshine"}`)},
			"Summer2024Sunshine", "AmazonS3FullAccess Standard_D2s_v3 ELBSecurityPolicy-TLS-1-0-2015-04",
		},
		"a weak password in a map of them, whatever its key": {
			[]string{resource("a_b", `{"input":{"db":"SuperSecret123","registry":"Winter2024"}}`, marksInput)}, "SuperSecret123 Winter2024", "",
		},
		"not an id beside a secret": {[]string{input(`{"net":{"groups":["sg-0123456789abcdef0"]}}`)}, "", "sg-0123456789abcdef0"},
		"not a plain parameter for the name of its folder": {
			[]string{
				resource("aws_ssm_parameter", parameter("/password-reset/prod/env", "String", "production"), marksValue),
				resource("aws_ssm_parameter", parameter("/token-service/allowed_cidr", "String", "10.20.0.0/16"), marksValue),
				resource("aws_ssm_parameter", parameter("/api-key/region", "String", "eu-west-1"), marksValue),
				resource("aws_ssm_parameter", parameter("/db/password/prod", "String", "letmein"), marksValue),
				resource("aws_ssm_parameter", parameter("/token-service/prod/seed", "String", generated), marksValue),
			},
			"letmein " + generated, "production 10.20.0.0/16 eu-west-1",
		},
		"a password before a command": {
			[]string{resource("a_b", `{"a":"A=1; PGPASSWORD=letmein psql orders","b":"export API_TOKEN=in-script; ./run"}`, `{}`)},
			"letmein in-script", "psql orders",
		},
		"no word that only starts with a secret": {[]string{input("require")}, "require", "required"},
		"not the name of a secret": {
			[]string{resource("a_b", `{"ref":[{"secret":"orders-db","version":"1"}],"yaml":"a: b\nsecretKey: db-password\n"}`, `{}`)},
			"", "orders-db db-password",
		},
	} {
		t.Run(name, func(t *testing.T) { wantSpread(t, learnFrom(t, nil, c.resources...), c.spreads, c.stays) })
	}
}

func TestAnotherRootsOutputsAreSecretIfDeclaredOrNamedSo(t *testing.T) {
	declared := func(backend string, settings map[string]string) []string {
		testkit.Equal(t, backend+" "+settings["key"], "s3 db")
		return []string{"seed", "keys", "absent"}
	}
	s := learnFrom(t, declared, resource("data.terraform_remote_state",
		`{"backend":"s3","config":{"key":"db"},"outputs":{"seed":"declared","keys":{"shop":{"live":"abcd1234efgh"},"pins":["monkey12"]},`+
			`"db_password":"letmein","vpc":"vpc-0123456789abcdef0"}}`, `{}`))
	wantSpread(t, s, "declared letmein abcd1234efgh monkey12", "vpc-0123456789abcdef0")
}

func TestWhatSpreadsFromVariables(t *testing.T) {
	var s Set
	s.AddVariables(
		parse(t, `{"by_user":{"a":{"pin":"letmein","user":"postgres"}},"stage":"production","db_password":{"stage":"hunter"}}`).Items,
		parse(t, `{"password_admin":"changeme","secret":"arn:aws:secretsmanager:a:1:secret:db","size":"medium","secret_region":"eu-west-1"}`).Items)
	wantSpread(t, &s, "letmein production changeme hunter", "postgres medium eu-west-1 arn:aws:secretsmanager:a:1:secret:db")
}

func TestWhatSpreadsFromAVariableOfPasswords(t *testing.T) {
	var s Set
	s.AddVariables(parse(t, `{"db_passwords":{"alice":"tiger","stage":"4821"},`+
		`"passwords":{"api_token":"Zq81mmTr0x","db":"tigerlily"},"root_password":{"old_password":"earlier","stage":"daffodil"},`+
		`"db_password":{"username":"postgres","region":"eu-west-1","password":"sunshine"}}`).Items, nil)
	wantSpread(t, &s, "tiger 4821 sunshine tigerlily daffodil", "postgres eu-west-1")
}

func TestWhatAUserMasksIsHiddenWhateverItIs(t *testing.T) {
	var s Set
	s.Add("0.0.0.0/0", "")
	wantSpread(t, &s, "0.0.0.0/0", "")
}

func TestSinceHasOnlyTheLaterSecrets(t *testing.T) {
	var s Set
	s.Add("earlier")
	length := s.Len()
	s.Add("earlier", "later-one")
	wantSpread(t, s.Since(length), "later-one", "earlier")
}

func parse(t *testing.T, text string) *value.Value {
	t.Helper()
	v, err := value.Parse([]byte(text))
	testkit.NoError(t, err)
	return v
}
