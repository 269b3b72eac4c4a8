package address

import (
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestIsPrefix(t *testing.T) {
	for text := range strings.FieldsSeq(`module.a module.a[0] module.a["*.x"].module.b a_b.c a_b.c[1] module.a.a_b.c`) {
		if !IsPrefix(text) {
			t.Errorf("%s is a prefix", text)
		}
	}
	for text := range strings.FieldsSeq(`module a_b module.a.a_b module.* module.a[*] module.a. a_b.c.d.e module[0].a`) {
		if IsPrefix(text) {
			t.Errorf("%s is no prefix", text)
		}
	}
}

func TestIsUnder(t *testing.T) {
	const address = `module.fleet["eu.1"].aws_instance.web[3]`
	for prefix, want := range map[string]bool{
		"module.fleet": true, `module.fleet["eu.1"]`: true, "module.fleet.aws_instance.web": true, address: true,
		"module.fle": false, `module.fleet["eu"]`: false, "aws_instance.web": false, "module.fleet.aws_instance.web[30]": false,
		"module.fleet.module.a.b_c.d": false,
	} {
		if IsUnder(prefix, address) != want {
			t.Errorf("%s: want %t", prefix, want)
		}
	}
}

func TestCommonPrefix(t *testing.T) {
	for addresses, want := range map[string]string{
		"":                  "",
		"a_b.c[0] a_b.c[1]": "a_b.c",
		"a_b.c a_b.d":       "",
		"module.a[0].b_c.d[0] module.a[0].b_c.d[1]": "module.a[0].b_c.d",
		"module.a[0].b_c.d module.a[1].b_c.d":       "module.a.b_c.d",
		"module.a.b_c.d module.a.b_c.e":             "module.a",
		"module.a.module.b.c_d.e module.a.c_d.e":    "module.a",
	} {
		testkit.Equal(t, CommonPrefix(strings.Fields(addresses)), want)
	}
}
