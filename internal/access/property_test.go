package access_test

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type opening struct {
	from, to int
	cidr     string
}

var openings = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) opening {
	from := rapid.IntRange(20, 25).Draw(t, "from")
	return opening{
		from: from,
		to:   rapid.IntRange(from, 25).Draw(t, "to"),
		cidr: rapid.SampledFrom([]string{"0.0.0.0/0", "10.0.0.0/22", "10.0.0.0/23", "10.0.2.0/23", "10.0.0.0/24", "10.0.1.0/24"}).Draw(t, "cidr"),
	}
}), 0, 5)

func groupOf(all []opening) string {
	var rules []string
	for _, o := range all {
		rules = append(rules, ingress(o.from, o.to, o.cidr))
	}
	return group(rules...)
}

// admitted tries every port from an address in each part of the ranges.
func admitted(all []opening) []string {
	var pairs []string
	for _, address := range []string{"192.0.2.1", "10.0.0.1", "10.0.1.1", "10.0.2.1"} {
		for _, o := range all {
			for port := o.from; port <= o.to && netip.MustParsePrefix(o.cidr).Contains(netip.MustParseAddr(address)); port++ {
				pairs = append(pairs, fmt.Sprint(address, ":", port))
			}
		}
	}
	return pairs
}

func TestAGroupIsWiderExactlyIfItAdmitsSomethingNew(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := openings.Draw(t, "before")
		after := openings.Draw(t, "after")
		c := update("aws_security_group", groupOf(before), groupOf(after))
		isWider := slices.ContainsFunc(admitted(after), func(pair string) bool { return !slices.Contains(admitted(before), pair) })
		if got := c.words(t); (got != "") != isWider {
			t.Fatalf("wider: %v, but got %q", isWider, got)
		}
		checkReverse(t, c)
	})
}

func checkReverse(t *rapid.T, c change) {
	reverse := strings.Split(c.reversed().words(t), "\n")
	for line := range strings.SplitSeq(c.words(t), "\n") {
		if line != "" && slices.Contains(reverse, line) {
			t.Fatalf("both ways: %s", line)
		}
	}
}

var statements = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) string {
	one := func(name string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, name) }
	return `{"Effect":` + one("effect", `"Allow"`, `"Allow"`, `"Deny"`) +
		one("element", `,"Action":`, `,"Action":`, `,"NotAction":`) +
		one("action", `"*"`, `"s3:*"`, `"s3:Get*"`, `["s3:GetObject"]`, `["s3:GetObject","iam:PassRole"]`) +
		one("resource", ``, `,"Resource":"*"`, `,"Resource":["arn:aws:s3:::a/*"]`, `,"NotResource":"arn:aws:s3:::a/b"`) +
		one("principal", ``, `,"Principal":"*"`, `,"Principal":{"AWS":"111122223333"}`) +
		one("condition", ``, ``, `,"Condition":{"Bool":{"aws:SecureTransport":"true"}}`, `,"Condition":{"StringLike":{"s3:prefix":["a*"]}}`) + `}`
}), 0, 4)

func TestAPolicyChangeAndItsReverseAreNeverWiderForTheSameReason(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		checkReverse(t, update("aws_iam_policy", policy(statements.Draw(t, "before")...), policy(statements.Draw(t, "after")...)))
	})
}

func TestEqualDocumentsRaiseNothing(t *testing.T) {
	respell := strings.NewReplacer(
		`"s3:*"`, `["S3:*"]`,
		`["s3:GetObject"]`, `"s3:getobject"`,
		`["s3:GetObject","iam:PassRole"]`, `["iam:PassRole","s3:GetObject","iam:PassRole"]`,
		`["arn:aws:s3:::a/*"]`, `"arn:aws:s3:::a/*"`,
		`"Principal":"*"`, `"Principal":{"AWS":["*"]}`,
		`"111122223333"`, `["arn:aws:iam::111122223333:root"]`,
		`"true"`, `true`,
		`["a*"]`, `"a*"`,
	)
	rapid.Check(t, func(t *rapid.T) {
		before := statements.Draw(t, "statements")
		var after []string
		for _, statement := range rapid.Permutation(before).Draw(t, "order") {
			after = append(after, respell.Replace(statement))
		}
		c := update("aws_iam_policy", policy(before...), policy(after...))
		if got := c.words(t) + c.reversed().words(t); got != "" {
			t.Fatal(got)
		}
	})
}

type aclEntry struct {
	opening
	denies bool
}

func aclOf(entries []aclEntry) string {
	var rules []string
	for i, e := range entries {
		action := map[bool]string{false: "allow", true: "deny"}[e.denies]
		rules = append(rules, fmt.Sprintf(`{"rule_no":%d,"action":%q,"protocol":"tcp","from_port":%d,"to_port":%d,"cidr_block":%q}`, i+1, action, e.from, e.to, e.cidr))
	}
	return `{"id":"acl-1","ingress":[` + strings.Join(rules, ",") + `]}`
}

// admittedInOrder lets the first entry that matches decide.
func admittedInOrder(entries []aclEntry) []string {
	var decided, pairs []string
	for _, e := range entries {
		matched := admitted([]opening{e.opening})
		for _, pair := range matched {
			if !e.denies && !slices.Contains(decided, pair) {
				pairs = append(pairs, pair)
			}
		}
		decided = append(decided, matched...)
	}
	return pairs
}

func TestAnACLThatAdmitsSomethingNewIsWider(t *testing.T) {
	draw := func(t *rapid.T, name string) []aclEntry {
		var entries []aclEntry
		for _, o := range openings.Draw(t, name) {
			entries = append(entries, aclEntry{o, rapid.Bool().Draw(t, "denies")})
		}
		return entries
	}
	rapid.Check(t, func(t *rapid.T) {
		before := draw(t, "before")
		after := slices.Concat(rapid.Permutation(before).Draw(t, "order")[min(len(before), 1):], draw(t, "more"))
		got := update("aws_network_acl", aclOf(before), aclOf(after)).words(t)
		for _, pair := range admittedInOrder(after) {
			isFromInternet := strings.HasPrefix(pair, "192.")
			if !slices.Contains(admittedInOrder(before), pair) && (got == "" || isFromInternet && !strings.Contains(got, "public: ")) {
				t.Fatalf("admits %s, but got %q", pair, got)
			}
		}
	})
}
