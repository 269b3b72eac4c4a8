package unmanaged

import (
	"fmt"
	"os"
	"testing"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

const allowsAll = `{"Statement": [{"Effect": "Allow", "Action": "*", "Resource": "*"}]}`

func roleWithInline(policy string) resource {
	role := managedRole("app")
	role.values = fmt.Sprintf(`{"name": "app", "arn": "arn:aws:iam::111:role/app", "inline_policy": [{"name": "p", "policy": %q}]}`, policy)
	return role
}

func codeOf(name, text string) ModuleReader {
	return func(string) (map[string][]byte, error) { return map[string][]byte{name: []byte(text)}, nil }
}

func generating(role string) string {
	return fmt.Sprintf("resource \"aws_iam_role\" %q {\n dynamic \"inline_policy\" {}\n}\n", role)
}

func TestAnInlinePolicyThatAnApplyHasStored(t *testing.T) {
	const found = "aws_iam_role_policy app/p"
	plain := codeOf("main.tf", generating("other"))
	declaring := roleWithInline(allowsAll)
	declaring.arguments = `{"inline_policy": [{}]}`
	unreadable := func(string) (map[string][]byte, error) { return nil, os.ErrNotExist }
	ownResource := resource{address: "aws_iam_role_policy.p", values: `{"name": "p", "role": "app"}`}
	emptyBlock := managedRole("app")
	emptyBlock.values = `{"name": "app", "inline_policy": [{"name": "", "policy": ""}]}`
	for name, c := range map[string]struct {
		role      resource
		code      ModuleReader
		elsewhere []resource
		want      []string
	}{
		"put there by hand":    {role: roleWithInline(allowsAll), code: plain, want: []string{"high " + found}},
		"one that only denies": {role: roleWithInline(denyPolicy), code: plain, want: []string{found}},
		"another root's":       {role: roleWithInline(allowsAll), code: plain, elsewhere: []resource{ownResource}},
		"in a block":           {role: declaring, code: plain},
		"in a dynamic block":   {role: roleWithInline(allowsAll), code: codeOf("main.tf", generating("app"))},
		"in JSON":              {role: roleWithInline(allowsAll), code: codeOf("main.tf.json", `{"dynamic": {"inline_policy": {}}}`)},
		"in unreadable code":   {role: roleWithInline(allowsAll), code: unreadable},
		"none":                 {role: emptyBlock, code: plain},
	} {
		t.Run(name, func(t *testing.T) {
			root := rootWith(t, "prod", []resource{c.role})
			root.Code = c.code
			outcome := checked(Rules{}, root, rootWith(t, "other", c.elsewhere))["prod"]
			testkit.Equal(t, verdicts(outcome), c.want)
			for _, finding := range outcome.Findings {
				testkit.Equal(t, finding.Widenings[0].Level, result.AccessAdmin)
				wantText(t, outcome.Inventory.Objects[0].Import, `to = aws_iam_role_policy.app_p identity = { name = "p" role = "app" }`)
			}
		})
	}
}

func TestTheCodeOfARoleIsThatOfItsModule(t *testing.T) {
	var keys []string
	read := func(key string) (map[string][]byte, error) {
		keys = append(keys, key)
		return codeOf("main.tf", generating("app"))(key)
	}
	c := code{read: read, modules: map[string]generators{}}
	testkit.Equal(t, c.mayGenerate(`module.a["x.y"].module.b.aws_iam_role.app[0]`), true)
	testkit.Equal(t, c.mayGenerate(`module.a["z"].module.b.aws_iam_role.api`), false)
	testkit.Equal(t, c.mayGenerate("aws_iam_role.api"), false)
	testkit.Equal(t, keys, []string{"a.b", ""})
}

func TestASecretsPolicyThatAnApplyHasStored(t *testing.T) {
	const arn = "arn:aws:secretsmanager:eu-west-1:111:secret:db-AbCdEf"
	db := resource{
		address:  "aws_secretsmanager_secret.db",
		identity: fmt.Sprintf(`{"arn": %q}`, arn),
		values:   fmt.Sprintf(`{"arn": %q, "name": "db", "policy": %q}`, arn, publicPolicy),
	}
	policy := resource{address: "aws_secretsmanager_secret_policy.db", identity: fmt.Sprintf(`{"secret_arn": %q}`, arn)}
	testkit.Equal(t, verdicts(checked(Rules{}, rootWith(t, "prod", []resource{db}))["prod"]), []string{"high aws_secretsmanager_secret_policy db"})
	testkit.Equal(t, verdicts(checked(Rules{}, rootWith(t, "prod", []resource{db, policy}))["prod"]), nil)
}
