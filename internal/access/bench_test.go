package access_test

import (
	"fmt"
	"testing"

	"github.com/tfwarden/tfwarden/internal/access"
)

// BenchmarkSurvey changes every grant of a plan. Each shape gives the values of one grant, before (side 0) or after (side 1).
func BenchmarkSurvey(b *testing.B) {
	cidr := func(i, side int) string { return fmt.Sprintf("10.%d.%d.%d/32", side, i/256, i%256) }
	rule := func(group, i, side int) string {
		return fmt.Sprintf(`{"security_group_id":"sg-%d","ip_protocol":"tcp","from_port":22,"to_port":22,"cidr_ipv4":%q}`, group, cidr(i, side))
	}
	member := func(project, user, side int) string {
		return fmt.Sprintf(`{"project":"p%d","role":"roles/r%d","member":"user:u%d"}`, project, side, user)
	}
	shapes := []struct {
		name, resourceType string
		values             func(i, side int) string
	}{
		{"rules of many groups", "aws_vpc_security_group_ingress_rule", func(i, side int) string { return rule(i, i, side) }},
		{"rules of one group", "aws_vpc_security_group_ingress_rule", func(i, side int) string { return rule(0, i, side) }},
		{"members of many projects", "google_project_iam_member", func(i, side int) string { return member(i, 0, side) }},
		{"members of one project", "google_project_iam_member", func(i, side int) string { return member(0, i, side) }},
		{"roles on many scopes", "azurerm_role_assignment", func(i, side int) string {
			return fmt.Sprintf(`{"principal_id":"u","role_definition_name":"r%d","scope":"/subscriptions/s/resourceGroups/g%d"}`, side, i)
		}},
	}
	for _, size := range []int{1000, 3000} {
		for _, shape := range shapes {
			var changes []change
			for i := range size {
				changes = append(changes, update(shape.resourceType, shape.values(i, 0), shape.values(i, 1)))
			}
			b.Run(fmt.Sprint(shape.name, "/", size), func(b *testing.B) { benchmark(b, changes...) })
		}
		inline := func(side int) string {
			var rules []string
			for i := range size {
				rules = append(rules, ingress(22, 22, cidr(i, side)))
			}
			return group(rules...)
		}
		b.Run(fmt.Sprint("rules of one resource/", size), func(b *testing.B) { benchmark(b, update("aws_security_group", inline(0), inline(1))) })
	}
}

func benchmark(b *testing.B, changes ...change) {
	b.Helper()
	var parsed []access.Change
	for _, c := range changes {
		parsed = append(parsed, c.read(b))
	}
	for b.Loop() {
		var survey access.Survey
		var entries []*access.Entry
		for _, c := range parsed {
			entries = append(entries, survey.Add(c))
		}
		for _, e := range entries {
			if len(e.Widenings(asItIs)) == 0 {
				b.Fatal("a changed grant raises nothing")
			}
		}
	}
}
