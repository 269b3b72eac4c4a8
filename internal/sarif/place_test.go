package sarif

import (
	"path"
	"slices"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

var finder = Finder{
	Dirs: []string{".", "prod", "test"},
	Exists: func(file string) (string, bool) {
		return file, slices.Contains([]string{
			"main.tf", "prod/main.tf", "prod/only.tf", "prod/a b.tf", "prod/made.tf.json", "prod/both.tf", "test/both.tf",
			"lib/main.tf", "plan.json", "prod/.terraform/modules/m/main.tf",
		}, file)
	},
	DirExists: func(dir string) (string, bool) {
		return dir, slices.Contains([]string{".", "prod", "test", "lib", "prod/.terraform/modules/m"}, dir)
	},
}

func TestPlace(t *testing.T) {
	for name, c := range map[string]struct {
		given Result
		want  string // "" for lost
	}{
		"from the top":                {Result{URI: "prod/main.tf"}, "prod/main.tf"},
		"from the SARIF file":         {Result{URI: "main.tf", WrittenIn: "prod"}, "prod/main.tf"},
		"from the top, written below": {Result{URI: "prod/main.tf", WrittenIn: "prod"}, "prod/main.tf"},
		"from one root":               {Result{URI: "only.tf"}, "prod/only.tf"},
		"from either root":            {Result{URI: "both.tf", Line: 2}, ""},
		"one file from either root":   {Result{URI: "../lib/main.tf"}, "lib/main.tf"},
		"from a base":                 {Result{URI: "only.tf", Base: "file:///repo/prod/"}, "prod/only.tf"},
		"out of a base":               {Result{URI: "../lib/main.tf", Base: "file:///repo/prod/"}, "lib/main.tf"},
		"from a base that is the top": {Result{URI: "lib/main.tf", Base: "file:///repo/"}, "lib/main.tf"},
		"absolute":                    {Result{URI: "file:///repo/prod/only.tf"}, "prod/only.tf"},
		"a repository named prod":     {Result{URI: "main.tf", Base: "file:///home/runner/work/prod/prod/"}, "main.tf"},
		"its folder of that name":     {Result{URI: "main.tf", Base: "file:///home/runner/work/prod/prod/prod/"}, "prod/main.tf"},
		"absolute, in that one":       {Result{URI: "file:///home/runner/work/prod/prod/main.tf"}, "main.tf"},
		"a repository named work":     {Result{URI: "/home/runner/work/work/work/prod/main.tf"}, "prod/main.tf"},
		"on a self-hosted runner":     {Result{URI: "/srv/runner/_work/prod/prod/main.tf"}, "main.tf"},
		"in a job's container":        {Result{URI: "/__w/prod/prod/main.tf"}, "main.tf"},
		"in an action's container":    {Result{URI: "main.tf", Base: "file:///github/workspace/prod/"}, "prod/main.tf"},
		"a base that may be the top":  {Result{URI: "main.tf", Base: "file:///src/prod/", Line: 2}, ""},
		"absolute, of either file":    {Result{URI: "file:///src/prod/main.tf", Line: 2}, ""},
		"a slash before either file":  {Result{URI: "/main.tf", WrittenIn: "prod", Line: 2}, ""},
		"with Checkov's slash":        {Result{URI: "/only.tf"}, "prod/only.tf"},
		"escaped":                     {Result{URI: "prod/a%20b.tf"}, "prod/a b.tf"},
		"with backslashes":            {Result{URI: `prod\main.tf`}, "prod/main.tf"},
		"configuration in JSON":       {Result{URI: "prod/made.tf.json", Line: 1}, "prod/made.tf.json"},
		"Trivy's downloaded module":   {Result{URI: "acme/vpc/aws/main.tf", Base: "file:///repo/", Line: 2}, ""},
		"a downloaded module":         {Result{URI: "prod/.terraform/modules/m/main.tf"}, ""},
		"Checkov on a plan":           {Result{URI: "plan.json", Line: 1}, ""},
		"Trivy on a plan":             {Result{URI: "main.tf", OfPlan: true}, ""},
		"a module as a whole":         {Result{URI: "lib/terraform.tf"}, "lib/terraform.tf"},
		"a root as a whole":           {Result{URI: "terraform.tf", WrittenIn: "prod"}, "prod/terraform.tf"},
		"a line of no file":           {Result{URI: "lib/terraform.tf", Line: 2}, ""},
		"a module that is not there":  {Result{URI: "gone/terraform.tf"}, ""},
		"a whole downloaded module":   {Result{URI: "prod/.terraform/modules/m/terraform.tf"}, ""},
		"nowhere":                     {Result{}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			byDir, lost := finder.Place([]Result{c.given, c.given})
			if c.want == "" {
				testkit.Equal(t, lost, []Result{c.given})
				testkit.Equal(t, len(byDir), 0)
				return
			}
			testkit.Equal(t, byDir, map[string][]Result{path.Dir(c.want): {{URI: c.want, Line: c.given.Line}}})
			testkit.Equal(t, len(lost), 0)
		})
	}
}
