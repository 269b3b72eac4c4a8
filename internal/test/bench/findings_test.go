package bench

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// creating is the file of a plan that creates so many resources of one type, named r0, r1 and so on.
func creating(b *testing.B, count int, resourceType, values string) string {
	changes := make([]testkit.Change, count)
	for i := range changes {
		changes[i] = testkit.Change{Address: fmt.Sprintf("%s.r%d", resourceType, i), Actions: "create", After: values}
	}
	return file(b, "plan.json", testkit.PlanOf(changes))
}

func BenchmarkTenTimesThePolicyFindings(b *testing.B) {
	policy := file(b, "p.rego", `package main
deny contains sprintf("%s has no owner", [c.address]) if some c in input.resource_changes`)
	compareWithATenth(b, 20000, func(size int) program {
		return judge(b, creating(b, size, "aws_sqs_queue", "{}"), denied, "--policy", policy)
	})
}

func BenchmarkTenTimesTheAccessFindings(b *testing.B) {
	const open = `{"ingress":[{"from_port":22,"to_port":22,"protocol":"tcp","cidr_blocks":["0.0.0.0/0"]}]}`
	compareWithATenth(b, 10000, func(size int) program { return judge(b, creating(b, size, "aws_security_group", open), 0) })
}

// The change adds a prefix for each team. Ten of the old patterns have a wildcard there, and so share a part with each.
func BenchmarkTenTimesTheVaultPaths(b *testing.B) {
	rules := func(count int, pattern, capability string) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, "path %q { capabilities = [%q] }\n", fmt.Sprintf(pattern, i), capability)
		}
		return text.String()
	}
	policy := func(text string) string { return fmt.Sprintf(`{"name":"teams","policy":%q}`, text) }
	compareWithATenth(b, 1000, func(size int) program {
		old := rules(10, "kv/+/app%d/*", "read") + rules(size/2, "kv/old%d/*", "read")
		added := rules(size/2, "kv/team%d/*", "list")
		change := testkit.Change{Address: "vault_policy.teams", Actions: "update", Before: policy(old), After: policy(old + added)}
		return judge(b, file(b, "plan.json", testkit.PlanOf([]testkit.Change{change})), 0)
	})
}

// All resources stand in one file, and each has a result.
func BenchmarkTenTimesTheSARIFResults(b *testing.B) {
	const result = `{"ruleId":"R%d","level":"error","message":{"text":"The queue is not encrypted"},` +
		`"locations":[{"physicalLocation":{"artifactLocation":{"uri":"main.tf"},"region":{"startLine":%d}}}]}`
	compareWithATenth(b, 20000, func(size int) program {
		var blocks, results []string
		for i := range size {
			blocks = append(blocks, fmt.Sprintf(`resource "aws_sqs_queue" "r%d" {}`, i))
			results = append(results, fmt.Sprintf(result, i%50, i+1))
		}
		plan := creating(b, size, "aws_sqs_queue", "{}")
		dir := filepath.Dir(plan)
		testkit.Write(b, filepath.Join(dir, "main.tf"), strings.Join(blocks, "\n"))
		testkit.Write(b, filepath.Join(dir, "scan.sarif"),
			`{"version":"2.1.0","runs":[{"tool":{"driver":{"name":"scanner"}},"results":[`+strings.Join(results, ",")+`]}]}`)
		return judge(b, plan, denied, "--sarif", "scan.sarif", "--sarif-deny", "error")
	})
}
