package config

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func readerOf(contents map[string]string) Reader {
	files := fstest.MapFS{}
	for name, content := range contents {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return Reader{Read: files.ReadFile, List: func(folder string) ([]fs.DirEntry, error) { return files.ReadDir(folder) }}
}

func TestWhichFileIsLoaded(t *testing.T) {
	for name, c := range map[string]struct {
		input, present, want string
	}{
		"none is needed":      {Names[0], "", Names[0]},
		"the other spelling":  {Names[0], Names[1], Names[1]},
		"both spellings":      {Names[0], Names[0] + " " + Names[1], "Keep one"},
		"a named one":         {"own.yml", "own.yml " + Names[0], "own.yml"},
		"a named one missing": {"own.yml", Names[0], "Check `config`"},
	} {
		contents := map[string]string{}
		for present := range strings.FieldsSeq(c.present) {
			contents[present] = "version: 1"
		}
		file, err := Load(c.input, ".", readerOf(contents))
		got := file.Name
		if err != nil {
			got = err.Error()
		}
		if !strings.HasSuffix(got, c.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestPathsAreFromTheCheckoutsFolder(t *testing.T) {
	const text = "discover: {exclude: sandbox/**}\nroots:\n- {name: net, path: network, workspaces: [dev]}\n" +
		"- {path: 'envs/*', depends-on: [net, 'net:dev', dns]}"
	file, err := Load(Names[0], "code", readerOf(map[string]string{"code/" + Names[0]: text}))
	testkit.NoError(t, err)
	testkit.Equal(t, file.Discover.Exclude, []string{"code/sandbox/**"})
	testkit.Equal(t, file.Roots[1], Root{Path: "code/envs/*", DependsOn: []string{"net", "net:dev", "code/dns"}})
}

func TestConsentIsReadFromTheFolderBesideTheConfig(t *testing.T) {
	file, err := Load("ci/rules.yml", ".", readerOf(map[string]string{
		"ci/rules.yml":                 "allow: {address: a.a}",
		"ci/.tfwarden/allow/12.yml":    "allow: [{root: ./prod/, pull-request: 12, addresses: [b.b, c.c]}]",
		"ci/.tfwarden/allow/13.txt":    "allow: {under: module.d, count: 7}",
		"ci/.tfwarden/allow/14.yaml":   "",
		"ci/.tfwarden/allow/README.md": "Consent to destroys.",
		"ci/.tfwarden/allow/.gitkeep":  "keep",
		".tfwarden/allow/15.yml":       "allow: {address: e.e}",
	}))
	testkit.NoError(t, err)
	testkit.Equal(t, file.Consents(), []Consent{
		{Root: ".", Address: "a.a"},
		{Root: "prod", PullRequest: 12, Address: "b.b"},
		{Root: "prod", PullRequest: 12, Address: "c.c"},
		{Root: ".", Under: "module.d", Count: 7},
	})
	testkit.Equal(t, file.ConsentFileOf(16), "ci/.tfwarden/allow/16.yml")
}

func TestAConsentFileHoldsNoRules(t *testing.T) {
	_, err := Load(Names[0], ".", readerOf(map[string]string{".tfwarden/allow/12.yml": "guard: {disposable: '*'}"}))
	testkit.WantError(t, err, "read `.tfwarden/allow/12.yml`: line 1: the file has no key `guard`")
}
