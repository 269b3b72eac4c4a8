package terraform_test

import (
	"testing"

	"github.com/hashicorp/go-version"

	"github.com/tfwarden/tfwarden/internal/terraform"
)

func TestWhichToolsCanQuery(t *testing.T) {
	for _, c := range []struct {
		name    terraform.Name
		version string
		want    bool
	}{
		{terraform.Terraform, "1.13.5", false},
		{terraform.Terraform, "1.14.0-rc1", true},
		{terraform.Terraform, "1.15.5", true},
		{terraform.Tofu, "1.15.0", false},
	} {
		binary := terraform.Binary{Name: c.name, Version: version.Must(version.NewVersion(c.version))}
		if binary.CanQuery() != c.want {
			t.Errorf("%s: want %v", binary, c.want)
		}
	}
}
