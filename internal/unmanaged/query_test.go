package unmanaged

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// prepared also checks that every file is valid.
func prepared(t *testing.T, request Request) Query {
	t.Helper()
	q := Prepare(request)
	for name, text := range q.Files {
		_, problems := hclsyntax.ParseConfig(text, name, hcl.InitialPos)
		if problems.HasErrors() {
			t.Fatalf("%v in:\n%s", problems, text)
		}
	}
	return q
}

func ownRequest(t *testing.T, text string) Request {
	t.Helper()
	return Request{Plan: planWith(t, oneProvider), OwnFiles: map[string][]byte{"a.tfquery.hcl": []byte(text)}}
}

func gapKinds(gaps []result.Gap) []result.GapKind {
	var kinds []result.GapKind
	for _, gap := range gaps {
		kinds = append(kinds, gap.Kind)
	}
	return kinds
}

func TestTheBuiltInLists(t *testing.T) {
	const (
		aliases  = oneProvider + `, "aws.b": {"name": "aws", "expressions": {"profile": {}}}`
		inModule = `"module.m:aws": {"name": "aws", "module_address": "module.m", "expressions": {"region": {}}}`
	)
	elsewhere := resource{address: "aws_vpc.far", values: `{"region": "eu-west-2"}`, arguments: `{"region": {}}`}
	for name, c := range map[string]struct {
		providers string
		resources []resource
		ignore    []config.IgnoredObject
		lists     []string
		gaps      []result.GapKind
	}{
		"one provider": {providers: oneProvider, lists: []string{"aws_iam_role aws", "aws_vpc aws"}},
		"each alias":   {providers: aliases, lists: []string{"aws_iam_role aws", "aws_vpc aws", "aws_iam_role aws.b", "aws_vpc aws.b"}},
		"not an alias that only reads": {
			providers: aliases,
			resources: []resource{{address: "data.aws_vpc.theirs", provider: "aws.b"}},
			lists:     []string{"aws_iam_role aws", "aws_vpc aws"},
		},
		"a resource's own region": {
			providers: oneProvider,
			resources: []resource{elsewhere},
			lists:     []string{"aws_iam_role aws", "aws_vpc aws", `aws_vpc aws "eu-west-2"`},
		},
		"unless that is the provider's": {
			providers: oneProvider,
			resources: []resource{elsewhere, {address: "aws_vpc.near", values: `{"region": "eu-west-2"}`}},
			lists:     []string{"aws_iam_role aws", "aws_vpc aws"},
		},
		"not a type that is ignored as a whole": {
			providers: oneProvider,
			ignore:    []config.IgnoredObject{{Type: "aws_iam_*"}, {Type: "aws_vpc", Name: "vpc-*"}, {Type: "aws_vpc", Root: "dev"}},
			lists:     []string{"aws_vpc aws"},
		},
		"a module's provider": {providers: inModule, gaps: []result.GapKind{result.GapOutOfReach}},
		"no AWS provider":     {providers: `"helm": {"name": "helm"}`, gaps: []result.GapKind{result.GapNoProvider}},
	} {
		t.Run(name, func(t *testing.T) {
			p := planWith(t, c.providers, c.resources...)
			q := prepared(t, Request{Root: "prod", Plan: p, Ignore: c.ignore, Schema: schemaOf(t, "aws_iam_role", "aws_vpc")})
			var lists []string
			for _, l := range q.lists {
				lists = append(lists, strings.TrimSpace(l.resourceType+" "+l.provider+" "+l.region))
			}
			testkit.Equal(t, lists, c.lists)
			testkit.Equal(t, gapKinds(q.gaps), c.gaps)
		})
	}
}

func TestWhatTheProviderCannotListIsSaid(t *testing.T) {
	request := Request{Plan: planWith(t, oneProvider)}
	old := prepared(t, request)
	testkit.Equal(t, old.IsEmpty(), true)
	testkit.Equal(t, gapKinds(old.gaps), []result.GapKind{result.GapSkipped})
	wantText(t, old.gaps[0].Text, "lists nothing")

	request.Schema = schemaOf(t, "aws_vpc")
	wantText(t, prepared(t, request).notes[0], "`aws_s3_bucket`")
}

func TestAnOwnFileAsksForNoObjectsAndHasAKnownLimit(t *testing.T) {
	for name, c := range map[string]struct {
		body, want string
		limit      int
	}{
		"no limit":             {"{\nprovider = aws\n}", "{ limit = 10000 provider = aws }", limit},
		"on one line":          {"{ provider = aws }", "{ limit = 10000 provider = aws }", limit},
		"a number":             {"{\nlimit = 50\n}", "{ limit = 50 }", 50},
		"a variable":           {"{\nlimit = var.n\n}", "{ limit = 10000 }", limit},
		"null":                 {"{\nlimit = null\n}", "{ limit = 10000 }", limit},
		"objects":              {"{\nlimit = 5\ninclude_resource = true\n}", "{ limit = 5 include_resource = false }", 5},
		"objects, on one line": {"{ include_resource = true }", "{ limit = 10000 include_resource = false }", limit},
		"objects, perhaps":     {"{\ninclude_resource = (\nvar.a ||\nvar.b\n)\nlimit = 5\n}", "{ include_resource = false limit = 5 }", 5},
	} {
		t.Run(name, func(t *testing.T) {
			q := prepared(t, ownRequest(t, `list "aws_ssm_parameter" "all" `+c.body+"\n"))
			wantText(t, string(q.Files["a.tfquery.hcl"]), c.want)
			testkit.Equal(t, len(q.lists), 1)
			testkit.Equal(t, q.lists[0].limit, c.limit)
		})
	}
}

func TestAnOwnFileThatCannotBeMadeSafeDoesNotRun(t *testing.T) {
	request := ownRequest(t, `list "aws_vpc" "all" { provider = aws }`)
	request.OwnFiles["b.tfquery.json"] = []byte(`{"list": {}}`)
	q := prepared(t, request)
	content, isReplaced := q.Files["b.tfquery.json"]
	testkit.Equal(t, isReplaced && content == nil, true)
	testkit.Equal(t, gapKinds(q.gaps), []result.GapKind{result.GapOutOfReach})

	request.OwnFiles["c.tfquery.hcl"] = []byte(`list "aws_vpc" {`)
	broken := prepared(t, request)
	listing := broken.Listing(Output{})
	testkit.Equal(t, broken.IsEmpty(), true)
	testkit.Equal(t, listing.Gaps[1].Kind, result.GapFailed)
	wantText(t, listing.Gaps[1].Text, "`c.tfquery.hcl` is not valid HCL")
}

func TestTheListsOfWhatToLeaveOut(t *testing.T) {
	request := ownRequest(t, `list "aws_vpc_security_group_ingress_rule" "all" {
  provider = aws.b
  for_each = toset(["eu-west-1", "eu-west-2"])
  config { region = each.key }
}`)
	request.Groups = []string{"sg-2", "sg-1", "sg-2"}
	request.Schema = schemaOf(t, securityGroupType, "aws_vpc_security_group_ingress_rule")
	wantText(t, string(prepared(t, request).Files[addedFile]),
		`provider = aws.b limit = 10000 for_each = toset(["eu-west-1", "eu-west-2"]) config { region = each.key`,
		`name = "group-id" values = ["sg-1", "sg-2"]`,
		`name = "group-name" values = ["default"]`,
		`list.aws_security_group.tfwarden_left_out_1[each.key].data`,
	)
}

func TestIsQueryFile(t *testing.T) {
	for name, want := range map[string]bool{"a.tfquery.hcl": true, "a.tfquery.json": true, ".a.tfquery.hcl": false, "a.tftest.hcl": false} {
		testkit.Equal(t, IsQueryFile(name), want)
	}
}

func TestOwnListsSayWhichGrantsTheyLeaveOut(t *testing.T) {
	const attachments = "aws_iam_user_policy_attachment"
	request := ownRequest(t, `list "aws_iam_access_key" "all" { provider = aws }`)
	request.Plan = planWith(t, oneProvider, managedUser)
	request.Schema = schemaOf(t, accessKeyType, attachments, "aws_iam_role_policy_attachment", "aws_vpc")
	inventory := func() *result.Unmanaged {
		q := prepared(t, request)
		listing := q.Listing(outputOf(t, wholeList("list.aws_iam_access_key.all"), ""))
		return checked(Rules{}, Root{Name: "prod", Plan: request.Plan, Listing: listing})["prod"].Inventory
	}
	wantText(t, strings.Join(inventory().Notes, ""), "leave out `"+attachments+"`.")
	testkit.Equal(t, inventory().MayHaveMissed(attachments), true)
	testkit.Equal(t, inventory().MayHaveMissed(accessKeyType), false)

	request.Ignore = []config.IgnoredObject{{Type: attachments}}
	testkit.Equal(t, inventory().Notes, nil)
	testkit.Equal(t, inventory().MayHaveMissed(attachments), false)
}
