package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestListsAsPeopleTypeThem(t *testing.T) {
	want := []string{"a.b", `c.d["x, #y"]`, "envs/{p,q}"}
	for _, text := range []string{
		"a.b\nc.d[\"x, #y\"]\nenvs/{p,q}",
		"\ufeff# first\r\n\r\n  a.b  \r\n\tc.d[\"x, #y\"] # why\r\nenvs/{p,q}\r\n",
		"- a.b\n- 'c.d[\"x, #y\"]'\n- \"envs/{p,q}\"",
		`a.b, c.d["x, #y"],envs/{p,q},`,
		`["a.b", "c.d[\"x, #y\"]", "envs/{p,q}"]`,
	} {
		if got := splitList(text); !slices.Equal(got, want) {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestAddressesThatWerePastedIntoOneLine(t *testing.T) {
	for text, want := range map[string][]string{
		`a.b   c.d["x y"] e.f[0]`:  {"a.b", `c.d["x y"]`, "e.f[0]"},
		"a.b, c.d # why not\ne.f":  {"a.b", "c.d", "e.f"},
		`'a.b["x \" y"]'`:          {`a.b["x \" y"]`},
		"module.a[0].b.c module.d": {"module.a[0].b.c", "module.d"},
		"a.b\n// c.d":              {"a.b", "// c.d"},
		"a.b but not c.d":          {"a.b but not c.d"},
		"a.b [0]":                  {"a.b [0]"},
	} {
		testkit.Equal(t, splitAddresses(text), want)
	}
}

func TestAssignmentsKeepTheirValues(t *testing.T) {
	for text, want := range map[string][]string{
		"a=1, b=2":                    {"a=1", "b=2"},
		"- a=x,y\r\n# c\r\nb=p #q":    {"a=x,y", "b=p #q"},
		"dn=cn=x,ou=y":                {"dn=cn=x,ou=y"},
		`m={a=1,b=2},l=["x","y=z"]`:   {"m={a=1,b=2}", `l=["x","y=z"]`},
		"m={\n  a = 1\n}\npw=a(b\nc=": {"m={\na = 1\n}", "pw=a(b", "c="},
		"a.hcl, b.hcl":                {"a.hcl", "b.hcl"},
	} {
		if got := splitAssignments(text); !slices.Equal(got, want) {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func FuzzLists(f *testing.F) {
	f.Add("- a, 'b' # c\r\nd={\n\"e\\")
	f.Add(`["a"]`)
	f.Fuzz(func(t *testing.T, text string) {
		splitAssignments(text)
		if items := splitList(text); !strings.Contains(text, "[") && slices.Contains(items, "") {
			t.Errorf("%q gives an empty item", text)
		}
	})
}
