package secret

import (
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestNamed(t *testing.T) {
	for name := range strings.FieldsSeq(`password PGPASSWORD db_pass clientSecret SECRET_KEY_BASE auth-token api_key apiKey private_key_pem
		MYSQL_PWD ENCRYPTION_KEY authkey PASSWORD_ADMIN DB_PASSWORD_PROD password_for_admin /app/db/password private_token TF_TOKEN_app_example_id`) {
		if !Named(name) {
			t.Errorf("%s should be a secret's name", name)
		}
	}
	for name := range strings.FieldsSeq(`secret_arn secretName http_tokens hash_key kms_key_id token_ttl bypass PWD key password_policy public_key
		token.actions.githubusercontent.com:sub secret_permissions PasswordAuthentication token_policies token_bound_cidrs password_encryption
		customer_master_key_spec existingSecret adminPasswordKey creation_token secret_suffix`) {
		if Named(name) {
			t.Errorf("%s should not be a secret's name", name)
		}
	}
}

// The file's first lines say where the names come from.
func TestTheNamesOfRealProviders(t *testing.T) {
	verdicts := map[naming]string{unnamed: "shown", doubtful: "if-generated", ambiguous: "hidden", certain: "hidden", ofPassword: "hidden"}
	checked := 0
	for line := range strings.Lines(testkit.Read(t, testkit.Path("testdata/attribute-names.txt"))) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		want, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		if got := verdicts[namingOf(name, false)]; got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
		checked++
	}
	if checked == 0 {
		t.Fatal("the file has no names")
	}
}
