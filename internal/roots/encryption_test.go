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
