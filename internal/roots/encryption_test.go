package roots

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTheVariablesThatEncryptionUses(t *testing.T) {
	tree := treeOf(map[string]string{"main.tf": `
locals {
  phrase = "${var.start}${local.end}"
  end    = "${var.end}${local.phrase}"
  other  = var.other
}
terraform {
  encryption {
    key_provider "pbkdf2" "k" { passphrase = local.phrase }
  }
}`})
	got := tree.Evaluator().EncryptionVariables(".", `key_provider "aws_kms" "k" { kms_key_id = var.kms.id }`)
	slices.Sort(got)
	if diff := cmp.Diff([]string{"end", "kms", "start"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyAStringThatAloneMakesAPassphraseIsSecret(t *testing.T) {
	given := Given{Sources: []Source{{File: "a.tfvars", Data: []byte(`
phrase   = "some words"
env      = "production"
by_env   = { production = "other words" }
settings = { phrase = "more words", region = "north" }`)}}}
	for passphrase, want := range map[string][]string{
		"base64decode(var.phrase)": {"phrase"},
		"var.by_env[var.env]":      nil,
		"var.settings.phrase":      nil,
	} {
		provider := `key_provider "pbkdf2" "k" { passphrase = ` + passphrase + " }"
		inCode := treeOf(map[string]string{"main.tf": "terraform {\nencryption {\n" + provider + "\n}\n}"}).Evaluator().Values(".", given)
		inEnvironment := treeOf(map[string]string{"main.tf": ""}).Evaluator().Values(".", Given{Sources: given.Sources, Encryption: provider})
		asJSON := `{"key_provider": {"pbkdf2": {"k": {"passphrase": "${` + passphrase + `}"}}}}`
		inJSON := treeOf(map[string]string{"main.tf": ""}).Evaluator().Values(".", Given{Sources: given.Sources, Encryption: asJSON})
		for _, values := range []Values{inCode, inEnvironment, inJSON} {
			var got []string
			for _, secret := range values.Sensitive {
				got = append(got, secret.Key)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(passphrase, diff)
			}
		}
	}
}
