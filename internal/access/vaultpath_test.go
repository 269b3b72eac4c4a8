package access_test

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// vaultRules has one capability for each pattern.
type vaultRules map[string]string

var (
	vaultPatterns = rapid.StringMatching(`((a|b|a\+|\+)/){0,2}(a|b|ab|a\+|\+|a\*|\*)`)
	anyVaultRules = rapid.MapOfN(vaultPatterns, rapid.SampledFrom([]string{"read", "list", "deny"}), 0, 4)
)

func (rules vaultRules) policy() string {
	var blocks []string
	for _, pattern := range slices.Sorted(maps.Keys(rules)) {
		blocks = append(blocks, vaultRule(pattern, rules[pattern]))
	}
	return vaultPolicy(blocks...)
}

// capabilities tries every rule on every path, and lets the most specific one decide.
func (rules vaultRules) capabilities(paths []string) map[string]string {
	asRegexp := strings.NewReplacer("a+", `a\+`, "+", "[^/]+", "*", ".*")
	byPath := map[string]string{}
	for _, pattern := range slices.SortedFunc(maps.Keys(rules), leastSpecificFirst) {
		matcher := regexp.MustCompile("^" + asRegexp.Replace(pattern) + "$")
		for _, path := range paths {
			if matcher.MatchString(path) {
				byPath[path] = rules[pattern]
			}
		}
	}
	return byPath
}

func leastSpecificFirst(a, b string) int {
	wildcards := func(pattern string) int { return strings.Count("/"+pattern, "/+") }
	firstWildcard := func(pattern string) int {
		if wildcards(pattern) == 0 {
			return strings.Index(pattern+"*", "*")
		}
		return strings.Index(pattern, "+")
	}
	return cmp.Or(
		firstWildcard(a)-firstWildcard(b),
		strings.Count(b, "*")-strings.Count(a, "*"),
		wildcards(b)-wildcards(a),
		len(a)-len(b),
		cmp.Compare(a, b),
	)
}

func everyVaultPath() []string {
	const depth = 4
	var all []string
	folders := []string{""}
	for range depth {
		var deeper []string
		for _, folder := range folders {
			for _, name := range []string{"a", "b", "ab", "a+", "az", "z"} {
				all = append(all, folder+name)
				deeper = append(deeper, folder+name+"/")
			}
		}
		folders = deeper
	}
	return all
}

func drawVaultEdit(t *rapid.T, rules *rapid.Generator[map[string]string]) (before, after vaultRules) {
	before = rules.Draw(t, "before")
	after = maps.Clone(before)
	for _, pattern := range slices.Sorted(maps.Keys(before)) {
		if rapid.Bool().Draw(t, "drops "+pattern) {
			delete(after, pattern)
		}
	}
	maps.Copy(after, rules.Draw(t, "more"))
	return before, after
}

func TestAVaultPolicyGivesAdministratorAccessExactlyIfItLetsPoliciesBeWritten(t *testing.T) {
	patterns := rapid.StringMatching(`\*|sys\*|(sys|\+)/(\*|pol\*|policies\*|(policies|\+)/(\*|ac\*|(acl|\+)/(\*|\+|own)))`)
	rules := rapid.MapOfN(patterns, rapid.SampledFrom([]string{"read", "update", "deny"}), 0, 4)
	paths := []string{"sys/policies/acl/z", "sys/policy/z", "identity/entity/id/z", "identity/group/id/z"}
	rapid.Check(t, func(t *rapid.T) {
		before, after := drawVaultEdit(t, rules)
		had := before.capabilities(paths)
		has := after.capabilities(paths)
		escalates := slices.ContainsFunc(paths, func(path string) bool { return has[path] == "update" && had[path] != "update" })
		if got := update("vault_policy", before.policy(), after.policy()).words(t); strings.Contains(got, "administrator") != escalates {
			t.Fatalf("escalates: %v, but got %q", escalates, got)
		}
	})
}

func TestAVaultPolicyIsWiderExactlyIfSomePathGains(t *testing.T) {
	paths := everyVaultPath()
	rapid.Check(t, func(t *rapid.T) {
		before, after := drawVaultEdit(t, anyVaultRules)
		had := before.capabilities(paths)
		has := after.capabilities(paths)
		isWider := slices.ContainsFunc(paths, func(path string) bool {
			return has[path] != had[path] && has[path] != "deny" && (has[path] != "" || had[path] == "deny")
		})
		if got := update("vault_policy", before.policy(), after.policy()).words(t); (got != "") != isWider {
			t.Fatalf("wider: %v, but got %q", isWider, got)
		}
	})
}

func TestANewVaultPatternThatOutranksANarrowerOneIsWider(t *testing.T) {
	before := vaultRules{"*": "list", "+/a": "read"}
	after := vaultRules{"*": "list", "+/a": "read", "a/+": "list"}
	if got := update("vault_policy", before.policy(), after.policy()).words(t); !strings.Contains(got, "`list` on `a/a`") {
		t.Errorf("got %q", got)
	}
}

func TestADroppedVaultPrefixUncoversLongerSegmentsToo(t *testing.T) {
	before := vaultRules{"+/ab": "list", "a*": "read", "a/ab": "read"}
	after := vaultRules{"+/ab": "list", "a/ab": "read"}
	if got := update("vault_policy", before.policy(), after.policy()).words(t); !strings.Contains(got, "`list` on `a+/ab`") {
		t.Errorf("got %q", got)
	}
}
