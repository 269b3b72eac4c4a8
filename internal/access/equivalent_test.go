package access

import (
	"testing"

	"github.com/tfwarden/tfwarden/internal/value"
)

func TestEquivalentPolicies(t *testing.T) {
	const (
		read  = `{"Effect":"Allow","Action":"s3:GetObject","Resource":"*"}`
		write = `{"Effect":"Allow","Action":"s3:PutObject","Resource":"*"}`
		deny  = `{"Effect":"Deny","Action":"iam:*","Resource":"*"}`
	)
	to := func(principal string) string {
		return `{"Effect":"Allow","Action":"kms:*","Principal":` + principal + `}`
	}
	when := func(condition string) string {
		return `{"Effect":"Allow","Action":"kms:*","Condition":` + condition + `}`
	}
	for name, c := range map[string]struct {
		a, b string
		want bool
	}{
		"statements in another order": {read + "," + deny, deny + "," + read, true},
		"a list of one, and its case": {read, `{"Sid":"","Effect":"Allow","Action":["S3:getobject"],"Resource":["*"]}`, true},
		"statements merged":           {read + "," + write, `{"Effect":"Allow","Action":["s3:PutObject","s3:GetObject"],"Resource":"*"}`, true},
		"an account as its root":      {to(`{"AWS":"111122223333"}`), to(`{"AWS":"arn:aws:iam::111122223333:root"}`), true},
		"anyone, spelt otherwise":     {to(`"*"`), to(`{"AWS":"*"}`), true},
		"a condition's value quoted":  {when(`{"Bool":{"aws:SecureTransport":true}}`), when(`{"Bool":{"aws:SecureTransport":["true"]}}`), true},

		"a further action":              {read, read + "," + write, false},
		"a further denial":              {read, read + "," + deny, false},
		"another effect":                {deny, `{"Effect":"Allow","Action":"iam:*","Resource":"*"}`, false},
		"a role in place of an account": {to(`{"AWS":"111122223333"}`), to(`{"AWS":"arn:aws:iam::111122223333:role/a"}`), false},
		"a dropped condition":           {when(`{"Bool":{"aws:SecureTransport":true}}`), when(`{}`), false},
		"another value":                 {when(`{"StringEquals":{"k":"a"}}`), when(`{"StringEquals":{"k":"b"}}`), false},
		"all but an action":             {read, `{"Effect":"Allow","NotAction":"s3:GetObject","Resource":"*"}`, false},
		"what cannot be read":           {read + `,{"Verb":"a"}`, read + `,{"Verb":"b"}`, false},
		"a user beside its account":     {to(`{"AWS":"111122223333"}`), to(`{"AWS":["111122223333","arn:aws:iam::111122223333:user/a"]}`), false},
		"another kind of principal":     {to(`{"Service":"a"}`), to(`{"Federated":"a"}`), false},
		"another operator":              {when(`{"StringEquals":{"k":"a?"}}`), when(`{"StringLike":{"k":"a?"}}`), false},
		"no statements":                 {"", "", false},
	} {
		a := value.Checked(`{"Statement":[` + c.a + `]}`)
		b := value.Checked(`{"Statement":[` + c.b + `]}`)
		if AreEquivalentPolicies(a, b) != c.want || AreEquivalentPolicies(b, a) != c.want {
			t.Errorf("%s: want %v both ways", name, c.want)
		}
	}
}

func TestAnotherVersionOfThePolicyLanguageIsNotEquivalent(t *testing.T) {
	const statement = `"Statement":{"Effect":"Deny","Action":"s3:*","Resource":"b/${aws:username}"}}`
	if AreEquivalentPolicies(value.Checked(`{"Version":"2012-10-17",`+statement), value.Checked(`{"Version":"2008-10-17",`+statement)) {
		t.Error("the older one does not fill in the variable")
	}
}
