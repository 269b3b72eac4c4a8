package roots

import (
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func runs(source string) string {
	return "run \"r\" {\n module {\n source = \"" + source + "\"\n }\n}\n"
}

func TestWhatIsSetAside(t *testing.T) {
	for name, c := range map[string]struct {
		dir    string
		beside map[string]string
		globs  []string
		want   bool
	}{
		"a hidden folder":                  {dir: ".templates/new", want: true},
		"an example":                       {dir: "lib/examples/basic", want: true},
		"the examples themselves":          {dir: "examples", want: true},
		"an example with a backend":        {dir: "examples/live", beside: map[string]string{"examples/live/b.tf": backend}},
		"a hidden one with a backend":      {dir: ".infra", beside: map[string]string{".infra/b.tf": backend}},
		"the top":                          {dir: "."},
		"above the top":                    {dir: "../envs/prod"},
		"a name that only starts alike":    {dir: "examples-site"},
		"below tests":                      {dir: "live/tests/setup", want: true},
		"a module's tests":                 {dir: "live/tests", beside: map[string]string{"live/main.tf": ""}, want: true},
		"an environment called tests":      {dir: "envs/tests"},
		"an environment called test":       {dir: "envs/test"},
		"a part of that environment":       {dir: "envs/test/network"},
		"that environment with tests":      {dir: "envs/test/eu", beside: map[string]string{"envs/test/main.tf": "", "envs/test/a.tftest.hcl": ""}},
		"fixtures":                         {dir: "test/fixtures/a", want: true},
		"a Go program's test data":         {dir: "cmd/testdata/a", want: true},
		"beside Terratest's files":         {dir: "test/basic", beside: map[string]string{"test/basic_test.go": ""}, want: true},
		"what a test runs":                 {dir: "a/setup", beside: map[string]string{"a/main.tf": "", "a/x.tftest.hcl": runs("./setup")}, want: true},
		"what a test in tests runs":        {dir: "a/b/c", beside: map[string]string{"a/main.tf": "", "a/tests/x.tofutest.hcl": runs("./b/c")}, want: true},
		"a root that its own test runs":    {dir: "a", beside: map[string]string{"a/x.tftest.hcl": runs("./")}},
		"a root that another's test runs":  {dir: "b", beside: map[string]string{"a/main.tf": "", "a/x.tftest.hcl": runs("../b")}},
		"asked for by a glob":              {dir: "examples/basic", globs: []string{"examples/*"}},
		"asked for in braces":              {dir: "examples/basic", globs: []string{"{envs,examples}/*"}},
		"asked for by its path":            {dir: ".ci/examples/a", globs: []string{".ci/examples/a"}},
		"only matched":                     {dir: "examples/basic", globs: []string{"**"}, want: true},
		"spelled by a glob for others":     {dir: "lib/examples/a", globs: []string{"examples/*"}, want: true},
		"an example in what was asked for": {dir: ".infra/examples/a", globs: []string{".infra/**"}, want: true},
	} {
		files := map[string]string{c.dir + "/main.tf": ""}
		for file, text := range c.beside {
			files[file] = text
		}
		if got := treeOf(files).Discovery().IsAside(c.dir, c.globs); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestAnExamplesSensitiveOutputsStayKnown(t *testing.T) {
	dirs, err := treeOf(map[string]string{"examples/a/main.tf": ""}).Discovery().DiscoverIn(".")
	testkit.NoError(t, err)
	testkit.Equal(t, dirs, []string{"examples/a"})
}
