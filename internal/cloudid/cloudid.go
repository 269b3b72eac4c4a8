// Package cloudid finds out whose cloud credentials a job holds, and compares
// that with whose they should be.
package cloudid

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/prose"
)

// Cloud is what stands before the colon of an identity.
type Cloud string

// The clouds.
const (
	AWS    Cloud = "aws"
	Google Cloud = "gcp"
)

var idPatterns = map[Cloud]*regexp.Regexp{
	AWS: regexp.MustCompile(`^[0-9]{12}$`),
	// A project's ID, which an old one has under a domain, or its number.
	Google: regexp.MustCompile(`^(([a-z0-9.-]+:)?[a-z][a-z0-9-]*[a-z0-9]|[0-9]+)$`),
}

// Expected holds the identities that are accepted on each cloud.
type Expected map[Cloud][]string

// Parse reads a list of aws:ACCOUNT and gcp:PROJECT.
func Parse(entries []string) (Expected, error) {
	expected := Expected{}
	for _, entry := range entries {
		prefix, id, _ := strings.Cut(strings.ToLower(entry), ":")
		cloud := Cloud(strings.TrimSpace(prefix))
		id = strings.TrimSpace(id)
		if cloud == AWS {
			id = strings.ReplaceAll(id, "-", "") // as the console shows it
		}
		if pattern := idPatterns[cloud]; pattern == nil || !pattern.MatchString(id) {
			return nil, fmt.Errorf("`expect-identity` has %s. "+
				"Write `aws:` and the 12 digits of an account, or `gcp:` and a project's ID", prose.Code(entry))
		}
		expected[cloud] = append(expected[cloud], cloud.qualify(id))
	}
	return expected, nil
}

func (c Cloud) qualify(id string) string { return string(c) + ":" + id }

// Check asks for the account or project on each cloud that is expected. It
// returns the identities that it learnt, a wrong one included.
func (e Expected) Check(ask func(Cloud) (string, error)) (found []string, err error) {
	for _, cloud := range []Cloud{AWS, Google} {
		if len(e[cloud]) == 0 {
			continue
		}
		wanted := prose.Codes(e[cloud], 10)
		if len(e[cloud]) > 1 {
			wanted = "one of " + wanted
		}
		id, err := ask(cloud)
		if err != nil {
			return found, fmt.Errorf("`expect-identity` asks for %s, but the job's identity cannot be told: %w", wanted, err)
		}
		identity := cloud.qualify(id)
		found = append(found, identity)
		if !slices.Contains(e[cloud], identity) {
			return found, fmt.Errorf("the job's credentials belong to %s, but `expect-identity` asks for %s. "+
				"Log in with the right ones, or correct `expect-identity`", prose.Code(identity), wanted)
		}
	}
	return found, nil
}
