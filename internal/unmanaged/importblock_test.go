package unmanaged

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestImportBlocks(t *testing.T) {
	throughAlias := listedRole("api")
	throughAlias.provider = "aws.b"
	logs := func(region string) object {
		return listed("aws_cloudwatch_log_group", `{"name": "/app", "region": "`+region+`"}`, "/app")
	}
	for name, c := range map[string]struct {
		objects []object
		want    []string
	}{
		"a role":           {[]object{listedRole("My-Role")}, []string{`to = aws_iam_role.my_role identity = { account_id = "111" name = "My-Role" }`}},
		"an alias":         {[]object{throughAlias}, []string{"provider = aws.b"}},
		"a name in use":    {[]object{listedRole("App")}, []string{"to = aws_iam_role.app_2 "}},
		"names alike":      {[]object{listedRole("a-b"), listedRole("a.b")}, []string{"to = aws_iam_role.a_b ", "to = aws_iam_role.a_b_2 "}},
		"a digit first":    {[]object{listedRole("1st")}, []string{"to = aws_iam_role.imported_1st "}},
		"no letter":        {[]object{listedRole("+")}, []string{"to = aws_iam_role.imported "}},
		"a template":       {[]object{listedRole("${a}%{b}")}, []string{`name = "$${a}%%{b}"`}},
		"an empty account": {[]object{listed("aws_vpc", `{"account_id": "", "id": "vpc-1"}`, "")}, []string{`identity = { id = "vpc-1" }`}},
		"other kinds":      {[]object{listed("aws_x", `{"n": 1, "tags": ["a", "b"]}`, "")}, []string{`n = 1 tags = ["a", "b"]`}},
		"two regions":      {[]object{logs("eu-west-2"), logs("eu-west-1")}, []string{".app_eu_west_1 ", ".app_eu_west_2 "}},
	} {
		t.Run(name, func(t *testing.T) {
			objects := checked(Rules{}, rootWith(t, "prod", []resource{managedRole("app")}, c.objects...))["prod"].Inventory.Objects
			testkit.Equal(t, len(objects), len(c.want))
			for i, object := range objects {
				wantText(t, object.Import, c.want[i])
				_, problems := hclsyntax.ParseConfig([]byte(object.Import), "import.tf", hcl.InitialPos)
				testkit.Equal(t, problems.HasErrors(), false)
			}
		})
	}
}
