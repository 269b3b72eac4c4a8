package report

import (
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/result"
)

func TestALongValueBesideAnAddressLeavesNoRoom(t *testing.T) {
	const (
		attachment = `module.role.aws_iam_role_policy_attachment.this["a"]`
		arn        = `"arn:aws:iam::aws:policy/AdministratorAccess"`
	)
	replaced := func(address, value string) *result.Change {
		return &result.Change{Address: address, Forces: []result.Attribute{{Path: "a", Old: "1", New: value}}}
	}
	tests := map[string]struct {
		destroys []*result.Change
		want     bool
	}{
		"a short value":      {[]*result.Change{replaced(attachment, "2")}, false},
		"a short address":    {[]*result.Change{replaced("x_y.a", arn)}, false},
		"a value that wraps": {[]*result.Change{replaced(attachment, strings.Repeat("word ", 12))}, false},
		"both long":          {[]*result.Change{replaced(attachment, arn)}, true},
		"in two rows":        {[]*result.Change{replaced(attachment, "2"), replaced("x_y.a", arn)}, true},
	}
	for name, test := range tests {
		if got := leavesNoRoom(test.destroys); got != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
