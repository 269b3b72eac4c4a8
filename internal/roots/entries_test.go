package roots

import (
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func expanded(t *testing.T, text string) []Root {
	t.Helper()
	c, err := config.Parse([]byte(text))
	testkit.NoError(t, err)
	tree := treeOf(map[string]string{
		"envs/a/main.tf": backend, "envs/b/main.tf": backend + calls("../lib"), "envs/lib/main.tf": "",
		"net/main.tf": backend, "examples/x/main.tf": "", "old[1]/main.tf": "", "old1/notes.txt": "",
	})
	found, err := tree.Discovery().Search(c, nil)
	testkit.NoError(t, err)
	return Of(tree.Discovery().Listing(c).Expand(found))
}

func TestWhichRootsAConfigGives(t *testing.T) {
	const (
		on         = "discover: {exclude: 'old*'}\nroots: "
		workspaces = "{path: 'envs/*', workspaces: [dev, prod]}"
	)
	for text, want := range map[string]string{
		"":                          "envs/a envs/b net old[1]",
		"roots: [{path: net}]":      "net",
		"roots: [{path: 'envs/*'}]": "envs/*",
		"roots: [{name: n, path: net, workspaces: [dev, prod]}]": "n:dev n:prod",
		"discover:\nroots: [{name: o, path: 'old[1]'}]":          "o envs/a envs/b net",
		"discover: {exclude: envs}":                              "net old[1]",
		"discover: {exclude: envs}\nroots: {path: envs/b}":       "envs/b net old[1]",

		on + "[{path: ./net/, watch: x}]":                                         "net envs/a envs/b",
		on + "[{path: net}, {path: net, workspace: w}]":                           "net net:w envs/a envs/b",
		on + "[{path: '**'}, {path: net}, {path: net, workspace: w}]":             "net net:w envs/a envs/b",
		on + "[{path: envs/lib}, {path: examples/x}]":                             "envs/lib examples/x envs/a envs/b net",
		on + "[{path: 'examples/*'}]":                                             "envs/a envs/b examples/x net",
		on + "[" + workspaces + "]":                                               "envs/a:dev envs/a:prod envs/b:dev envs/b:prod net",
		on + "[" + workspaces + ", {path: envs/b, name: b}]":                      "b:dev b:prod envs/a:dev envs/a:prod net",
		on + "[" + workspaces + ", {path: envs/a, workspace: prod, name: p}]":     "envs/a:dev p envs/b:dev envs/b:prod net",
		on + "[" + workspaces + ", {path: 'envs/{a}', workspaces: [prod, qa]}]":   "envs/a:dev envs/a:prod envs/a:qa envs/b:dev envs/b:prod net",
		on + "[{path: 'n*', var-file: x.tfvars}, {path: 'n*', var-file: y.json}]": "envs/a envs/b net:x net:y",

		"discover: {exclude: [envs/b, 'old*']}\nroots: [" + workspaces + ", {path: envs/b}]": "envs/b envs/a:dev envs/a:prod net",
	} {
		if got := strings.Join(Names(expanded(t, text)), " "); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestTheEntriesThatMatchARootAddUp(t *testing.T) {
	all := expanded(t, `
discover:
roots:
  - {path: envs/a, watch: own, expect-identity: "aws:2", matrix: {role: a}}
  - {path: "envs/*", workspaces: [dev], watch: envs, backend-config: b.hcl}
  - {path: "**", watch: all, expect-identity: "aws:1", matrix: {role: any, region: eu}}
`)
	testkit.Equal(t, all[0].Root, config.Root{
		Name: "envs/a:dev", Path: "envs/a", Workspace: "dev", BackendConfig: []string{"b.hcl"}, ExpectIdentity: []string{"aws:2"},
		Watch: []string{"all", "envs", "own"}, Matrix: map[string]string{"role": "a", "region": "eu"},
	})
	testkit.Equal(t, all[1].Root, config.Root{
		Name: "envs/b:dev", Path: "envs/b", Workspace: "dev", BackendConfig: []string{"b.hcl"}, ExpectIdentity: []string{"aws:1"},
		Watch: []string{"all", "envs"}, Matrix: map[string]string{"role": "any", "region": "eu"},
	})
}

func TestADependencyIsInTheSameWorkspaceAndNeverTheRootItself(t *testing.T) {
	got := map[string]string{}
	for _, root := range expanded(t, "discover: {exclude: 'old*'}\nroots: {path: 'envs/*', workspaces: [dev, prod], depends-on: [envs/a, net]}") {
		got[root.Name] = strings.Join(root.Dependencies(), " ")
	}
	testkit.Equal(t, got, map[string]string{
		"envs/a:dev": "net", "envs/a:prod": "net", "envs/b:dev": "envs/a:dev net", "envs/b:prod": "envs/a:prod net", "net": "",
	})
}
