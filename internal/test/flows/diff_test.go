package flows

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/planted"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func TestTheDiffOfOneResource(t *testing.T) {
	w := withOneTool(t)
	var settings strings.Builder
	for i := range 60 {
		fmt.Fprintf(&settings, "setting%d:\n  size: %d\n", i, i)
	}
	values := `{"values":[` + quoted(settings.String()) + `]}`
	userData := func(encoded string) string { return `{"user_data":` + quoted(encoded) + `}` }
	marked := func(encoded string) testkit.Change {
		return testkit.Change{Address: "x_y.marked", Actions: "create", After: userData(encoded), AfterMask: `{"user_data":true}`}
	}
	license := planted.Base64("issued to: someone\nseats: 12\npassword: " + token + "\n")
	packed := planted.Gzip("#!/bin/sh\necho one two three four five six\n")
	manifest := `{"kind":"Secret","metadata":{"name":"settings"},"data":{"salt":"` + token + `"}}`

	for name, c := range inOrder(map[string]struct {
		changes       []testkit.Change
		shown, absent []string
	}{
		"a text in a list": {
			[]testkit.Change{updated("helm_release.a", values, strings.Replace(values, "size: 31", "size: 9000", 1))},
			[]string{"values = [<<EOT", "size: 31", "size: 9000"}, []string{"setting10"},
		},
		"tags": {
			[]testkit.Change{updated("aws_vpc.a", `{"tags":{"a":"1"},"tags_all":{"a":"1"}}`, `{"tags":{"a":"2"},"tags_all":{"a":"2"}}`)},
			[]string{`a = "1" → "2"`}, []string{"tags_all"},
		},
		"a secret in base64": {
			[]testkit.Change{created("x_y.a", userData(license))},
			[]string{"base64encode(<<EOT", "seats: 12", "password: (sensitive)"}, nil,
		},
		"a Secret in base64": {
			[]testkit.Change{created("x_y.a", userData(planted.Base64(manifest)))},
			[]string{"base64encode(", "settings"}, nil,
		},
		"marked base64, and its copies": {
			[]testkit.Change{marked(license), created("x_y.a", userData(license)), created("x_y.b", userData(planted.Wrap(license, 64)))},
			[]string{"user_data = (sensitive)"}, []string{"base64encode", "seats"},
		},
		"marked gzip, and its copy": {
			[]testkit.Change{marked(packed), created("x_y.a", userData(packed))},
			[]string{"user_data = (sensitive)"}, []string{"base64gzip", "/bin/sh"},
		},
		"base64 under a secret's name": {
			[]testkit.Change{created("x_y.a", `{"client_secret":"`+license+`"}`)},
			[]string{"client_secret = (sensitive)"}, []string{"seats"},
		},
		"gzip that is cut short": {
			[]testkit.Change{created("x_y.a", userData(packed[:len(packed)-8]))},
			[]string{"user_data = (sensitive)"}, []string{"/bin/sh"},
		},
	}) {
		t.Run(name, func(t *testing.T) {
			s := w.in(t).judge(testkit.PlanOf(c.changes), with{}).says(c.shown...)
			lacks(t, planted.Decoded(s.shown()), append(c.absent, token[:12])...)
		})
	}
}

func TestWhichUpdatesAreOneEntry(t *testing.T) {
	w := withOneTool(t)
	three := func(change func(i int) testkit.Change) []testkit.Change {
		return []testkit.Change{change(0), change(1), change(2)}
	}
	resource := func(i int) string { return fmt.Sprintf("aws_x.r%d", i) }
	rotated := func(address string, i int) testkit.Change {
		return updated(address, fmt.Sprintf(`{"password":"q7z-old%d"}`, i), fmt.Sprintf(`{"password":"q7z-new%d"}`, i))
	}
	const grouped = "update 3 resources"

	for name, c := range inOrder(map[string]struct {
		changes       []testkit.Change
		shown, absent []string
	}{
		"a tag is added, to no tags or to some": {
			three(func(i int) testkit.Change {
				before := []string{`null`, `{}`, `{"Name":"x"}`}[i]
				after := []string{`{"env":"b"}`, `{"env":"b"}`, `{"Name":"x","env":"b"}`}[i]
				return updated(resource(i), `{"tags":`+before+`}`, `{"tags":`+after+`}`)
			}),
			[]string{grouped, `+   env = "b"`}, []string{"+ tags"},
		},
		"a rule goes from lists of different lengths": {
			three(func(i int) testkit.Change {
				others := strings.Repeat(`,{"from_port":443}`, i)
				return updated(resource(i), `{"ingress":[{"from_port":22},{"n":1}`+others+`]}`, `{"ingress":[{"n":1}`+others+`]}`)
			}),
			[]string{grouped, "from_port = 22", "what stays is left out"}, []string{"# 1 unchanged"},
		},
		"rules for different ports": {
			three(func(i int) testkit.Change {
				rule := fmt.Sprintf(`{"from_port":%d,"ip_protocol":"tcp","cidr_ipv4":`, 22+i)
				return updated(resource(i), rule+`"10.0.0.0/8"}`, rule+`"10.1.0.0/16"}`)
			}),
			[]string{"from_port = 22", "from_port = 24"}, []string{grouped},
		},
		"different secrets": {
			three(func(i int) testkit.Change { return rotated(resource(i), i) }),
			[]string{"password = (sensitive)"}, []string{grouped},
		},
		"different unknowns": {
			three(func(i int) testkit.Change {
				return testkit.Change{Address: resource(i), Actions: "update", Before: `{"v":"a"}`, After: `{}`, Unknown: `{"v":true}`}
			}),
			[]string{"(known after apply)"}, []string{grouped},
		},
		"the secrets of instances": {
			three(func(i int) testkit.Change { return rotated(fmt.Sprintf("aws_x.r[%d]", i), i) }),
			[]string{"× 3", "hidden and unknown values may differ"}, nil,
		},
	}) {
		t.Run(name, func(t *testing.T) {
			s := w.in(t).judge(testkit.PlanOf(c.changes), with{}).says(c.shown...)
			lacks(t, s.summary, c.absent...)
			lacks(t, s.shown(), "q7z")
		})
	}
}

func TestBase64ThatAMaskMatchesIsNotDecoded(t *testing.T) {
	w := withOneTool(t)
	encoded := planted.Base64("licence of: someone\nseats: 12\npassword: " + token + "\n")
	workspace := w.TempDir()
	w.write(workspace, files{
		configFile:  "mask: ['" + encoded[:12] + `\S+']`,
		"plan.json": testkit.PlanOf([]testkit.Change{created("x_y.a", `{"user_data":"`+encoded+`"}`)}),
	})
	s := w.runIn(workspace, w.on("workflow_dispatch"), with{"plan-json": "plan.json"}).passes().says("user_data = (sensitive)")
	lacks(t, planted.Decoded(s.shown()), "seats")
}
