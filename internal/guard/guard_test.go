package guard

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/address"
	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/redact"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func parse(t *testing.T, text string) *config.Config {
	t.Helper()
	c, err := config.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return c
}

func described(t *testing.T, planJSON string) (*result.Root, *plan.Plan) {
	t.Helper()
	p, err := plan.Read(strings.NewReader(planJSON), nil)
	if err != nil {
		t.Fatal(err)
	}
	root := &result.Root{Name: "."}
	redact.Redactor{Secrets: &secret.Set{}}.Plan(p, root)
	return root, p
}

func TestVerdicts(t *testing.T) {
	const (
		db    = "module.data.aws_db_instance.main[0]"
		allow = "allow: [{address: '" + db + "', reason: r}]\n"
	)
	for name, c := range map[string]struct {
		base, own, movedFrom, approver string
		basis                          Basis
		passes                         bool
	}{
		"no consent":                       {},
		"a new entry":                      {own: allow, passes: true},
		"a merged entry":                   {base: allow, own: allow},
		"a merged entry, spelt otherwise":  {base: allow, own: strings.Replace(allow, "{", "{root: ./, ", 1)},
		"a new reason":                     {base: allow, own: strings.Replace(allow, ": r", ": s", 1), passes: true},
		"another root's entry":             {own: strings.Replace(allow, "{", "{root: prod, ", 1)},
		"a pattern is no address":          {own: "allow: [{address: '*'}]"},
		"the base's disposable":            {base: "guard: {disposable: aws_db_instance.*}", passes: true},
		"its own disposable":               {own: "guard: {disposable: aws_db_instance.*}"},
		"moved into disposable":            {base: "guard: {disposable: aws_db_instance.main}", movedFrom: "aws_db_instance.precious"},
		"protect beats disposable":         {base: "guard: {disposable: '*', protect: aws_db_instance.main}", approver: "a"},
		"protect cannot be dropped":        {base: "guard: {protect: aws_db_instance.*}", own: allow},
		"protect can be added":             {own: allow + "guard: {protect: aws_db_instance.*}"},
		"moved out of protect":             {base: "guard: {protect: '*.precious'}", own: allow, movedFrom: "aws_db_instance.precious"},
		"stateful":                         {base: "guard: {protect-stateful: true}", own: allow},
		"protected and approved":           {base: "guard: {protect-stateful: true}", own: allow, approver: "a", passes: true},
		"a limit cannot be raised":         {base: "guard: {max-replace: 0}", own: allow + "guard: {max-replace: 5}"},
		"a limit can be lowered":           {base: "guard: {max-destroy: 5}", own: allow + "guard: {max-destroy: 0}"},
		"at the limit":                     {base: "guard: {max-destroy: 1}", own: allow, passes: true},
		"over the limit and approved":      {base: "guard: {max-destroy: 0}", own: allow, approver: "a", passes: true},
		"a broken base":                    {basis: BrokenBase, own: allow},
		"a broken base and an approval":    {basis: BrokenBase, own: allow, approver: "a", passes: true},
		"no way to see a base":             {basis: OwnConfig, own: allow, passes: true},
		"a manual run takes no entries":    {basis: -1, own: allow},
		"a manual run takes its own rules": {basis: -1, own: "guard: {disposable: '*'}", passes: true},
	} {
		basis := map[Basis]Basis{0: Base, -1: NoBase, OwnConfig: OwnConfig, BrokenBase: BrokenBase}[c.basis]
		change := result.Change{Address: db, Type: "aws_db_instance", Action: result.Replace, MovedFrom: c.movedFrom}
		root := &result.Root{Name: ".", Changes: []result.Change{change}}
		Judge(root, Case{Rules: RulesFor(parse(t, c.own), parse(t, c.base), basis), Approved: map[string]string{db: c.approver}})
		if passes := root.State() < result.StateDenied; passes != c.passes || !passes && len(root.Guard.Help) == 0 {
			t.Errorf("%s: passes is %v, with the help %v", name, passes, root.Guard.Help)
		}
	}
}

func TestThePastedLinesAllowAnyAddress(t *testing.T) {
	planJSON := testkit.Read(t, testkit.Plan("odd-keys-delete.tofu"))
	spent := parse(t, "allow: [{root: 'no', address: 'terraform_data.k[\"plain\"]', reason: intended in x}]")
	judge := func(own *config.Config) *result.Root {
		root, _ := described(t, planJSON)
		root.Name = "no"
		root.Changes[0].Address = `a.b["it's ##[x]"]`
		Judge(root, Case{Rules: RulesFor(own, spent, Base), DefaultReason: "intended in x"})
		return root
	}
	help := judge(spent).Guard.Help[0]
	if root := judge(parse(t, help.Head+"\n"+strings.Join(help.Items, "\n"))); root.Blocked() > 0 {
		t.Errorf("%d are still blocked", root.Blocked())
	}
}

func TestNearMissesStayBlockedAndAreShown(t *testing.T) {
	const blocked = `module.app.aws_s3_bucket.logs["eu"]`
	for _, given := range []string{
		`module.app.aws_s3_bucket.logs[eu]`, `module.app.AWS_S3_BUCKET.logs["eu"]`, `aws_s3_bucket.logs["eu"]`,
		`module.app.aws_s3_bucket.logs`,
		`module.app.aws_s3_bucket.log["eu"]`, `module.app`, `module.app.aws_s3_bucket.*`, `module.app.aws_s3_bucket.logs['eu']`,
	} {
		root := &result.Root{Name: ".", Changes: []result.Change{{Address: blocked, Group: address.Group(blocked), Action: result.Delete}}}
		Judge(root, Case{Standing: []string{given, "aws_vpc.other"}})
		if root.Blocked() != 1 || !strings.Contains(fmt.Sprint(root.Guard.Help), "Near miss: consent names `"+given) ||
			!strings.Contains(fmt.Sprint(root.Notes), "matches no destroy: `aws_vpc.other`.") {
			t.Errorf("%s: %v %v", given, root.Guard.Help, root.Notes)
		}
	}
}

func TestApprovals(t *testing.T) {
	since := time.Unix(100, 0)
	review := func(author, state string, at int64) Review { return Review{author, state, time.Unix(at, 0)} }
	rules := Rules{Guard: config.Guard{Approvers: strings.Fields("Author @GOOD chatty early same changed dismissed relented")}}
	logins, rejected := rules.Approvals([]Review{
		review("author", "APPROVED", 101), review("good", "APPROVED", 101), review("unlisted", "APPROVED", 101),
		review("early", "APPROVED", 99), review("early", "COMMENTED", 101), review("same", "APPROVED", 100),
		review("chatty", "APPROVED", 101), review("chatty", "COMMENTED", 102),
		review("changed", "APPROVED", 101), review("changed", "CHANGES_REQUESTED", 102),
		review("dismissed", "APPROVED", 101), review("dismissed", "DISMISSED", 102),
		review("relented", "CHANGES_REQUESTED", 101), review("relented", "APPROVED", 102),
	}, "Author", since)
	if !slices.Equal(logins, []string{"chatty", "good", "relented"}) || len(rejected) != 4 {
		t.Errorf("got %v, %v", logins, rejected)
	}
}

func TestAMoveIsOfferedOnlyOnAUniqueMatch(t *testing.T) {
	gone := func(name, values string) testkit.Change {
		return testkit.Change{Address: "q_ueue." + name, Actions: "delete", Before: values}
	}
	made := func(name, values string) testkit.Change {
		return testkit.Change{Address: "q_ueue." + name, Actions: "create", After: values, Unknown: `{"id":true}`}
	}
	const a, b = `{"id":"1","name":"a","delay":0}`, `{"id":"2","name":"b","delay":0}`
	for name, c := range map[string]struct {
		changes []testkit.Change
		want    string
	}{
		"one fits": {[]testkit.Change{gone("x", a), gone("y", b), made("z", `{"name":"b"}`)},
			"moved {\n  from = q_ueue.y\n  to   = q_ueue.z\n}"},
		"none fits":    {[]testkit.Change{gone("x", a), made("z", `{"name":"a","delay":5}`)}, ""},
		"two creates":  {[]testkit.Change{gone("x", a), made("y", `{"name":"a"}`), made("z", `{"name":"a"}`)}, ""},
		"two deletes":  {[]testkit.Change{gone("x", a), gone("y", a), made("z", `{"name":"a"}`)}, ""},
		"another type": {[]testkit.Change{gone("x", a), {Address: "t_opic.x", Actions: "create", After: `{"name":"a"}`}}, ""},
	} {
		root, p := described(t, testkit.PlanOf(c.changes))
		Judge(root, Case{})
		OfferMoves(root, p)
		got := ""
		if help := root.Guard.Help[0]; help.Language == "hcl" {
			got = strings.Join(help.Items, "\n")
		}
		if got != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
