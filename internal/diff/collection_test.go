package diff

import (
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
	"github.com/tfwarden/tfwarden/internal/value"
)

// printCase has both sides as JSON, in which the string "?" is an unknown value.
type printCase struct{ before, after, want string }

func checkPrinted(t *testing.T, cases map[string]printCase) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			after := parsed(t, c.after)
			after.Walk(func(v *value.Value) bool {
				if v.Text == "?" {
					*v = value.Value{Key: v.Key, Kind: value.Unknown}
				}
				return true
			})
			lines := plainPrinter.Attributes(Visible(parsed(t, c.before), after))
			testkit.Equal(t, "\n"+strings.Join(lines, "\n"), c.want)
		})
	}
}

func TestAListKeepsItsOrder(t *testing.T) {
	checkPrinted(t, map[string]printCase{
		"a middle item": {`{"args":["cp","/from","/to"]}`, `{"args":["cp","/elsewhere","/to"]}`, `
  args = [
    "cp"
-   "/from"
+   "/elsewhere"
    "/to"
  ]`},
		"a long list": {`{"l":[1,2,3,4,5,6,7,8]}`, `{"l":[1,2,4,5,6,0,7,8]}`, `
  l = [
    # 2 unchanged
-   3
    # 3 unchanged
+   0
    # 2 unchanged
  ]`},
		"one item": {`{"l":["10.0.0.0/8"]}`, `{"l":["0.0.0.0/0"]}`, `
! l = ["10.0.0.0/8"] → ["0.0.0.0/0"]`},
	})
}

func TestAChangedRuleShowsItsPortAndProtocol(t *testing.T) {
	changed := func(rule, want string) printCase {
		side := func(source string) string { return `{"r":[{"source":"` + source + `",` + rule + `}]}` }
		return printCase{side("a"), side("b"), "\n  r = [{" + want + "\n!   source = \"a\" → \"b\"\n  }]"}
	}
	checkPrinted(t, map[string]printCase{
		"with a name": changed(`"name":"ssh","access":"Allow","destination_port_range":"22","protocol":"Tcp","report":"x"`, `
    name = "ssh"
    destination_port_range = "22"
    protocol = "Tcp"`),
		"behind other members": changed(`"a":1,"b":2,"c":3,"d":4,"from_port":0,"ip_protocol":"-1","to_port":0`, `
    a = 1
    from_port = 0
    ip_protocol = "-1"
    to_port = 0`),
		"in camel case": changed(`"Name":"n","FromPort":22,"IPProtocol":"tcp","Support":"x"`, `
    Name = "n"
    FromPort = 22
    IPProtocol = "tcp"`),
		"in a block": changed(`"ports":[{"port":53,"protocol":"UDP"}]`, `
    ports = [{port = 53, protocol = "UDP"}]`),
	})
}

func TestARuleThatIsAResourceShowsItsPortAndProtocol(t *testing.T) {
	changed := func(rest, key, want string) printCase {
		side := func(text string) string { return `{"` + key + `":"` + text + `",` + rest + `}` }
		return printCase{side("a"), side("b"), want + "\n! " + key + ` = "a" → "b"`}
	}
	checkPrinted(t, map[string]printCase{
		"AWS": changed(`"from_port":22,"ip_protocol":"tcp","to_port":22`, "cidr_ipv4", `
  from_port = 22
  ip_protocol = "tcp"
  to_port = 22`),
		"Azure": changed(`"destination_port_range":"22","destination_port_ranges":[],"protocol":"Tcp"`, "source_address_prefix", `
  destination_port_range = "22"
  protocol = "Tcp"`),
		"Google": changed(`"allow":[{"ports":["22"],"protocol":"tcp"}],"deny":[]`, "source_ranges", `
  allow = [{ports = ["22"], protocol = "tcp"}]`),
		"not for its tags":   changed(`"cidr_ipv4":"c","from_port":22,"ip_protocol":"tcp"`, "tags", ""),
		"not for a listener": changed(`"port":443,"protocol":"HTTPS"`, "ssl_policy", ""),
	})
}

func TestAValueThatBecomesUnknownTakesOneLine(t *testing.T) {
	text := `"` + strings.Repeat(`a line of it\n`, 30) + `"`
	checkPrinted(t, map[string]printCase{
		"a short block": {`{"v":[{"revision":3}]}`, `{"v":"?"}`, `
! v = [{revision = 3}] → (known after apply)`},
		"a text": {`{"v":` + text + `}`, `{"v":"?"}`, `
! v = (30 lines) → (known after apply)`},
		"a document": {`{"v":"[` + strings.Repeat("1000,", 50) + `1]"}`, `{"v":"?"}`, `
! v = jsonencode(…) → (known after apply)`},
		"the only element": {`{"v":[` + text + `]}`, `{"v":["?"]}`, `
! v = [1 element] → [(known after apply)]`},
		"one of the elements": {`{"v":[` + text + `,"b"]}`, `{"v":["?","b","c"]}`, `
  v = [
!   (30 lines) → (known after apply)
    "b"
+   "c"
  ]`},
	})
}
