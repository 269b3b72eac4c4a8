package result

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func keyOf(name, account string) ObjectKey {
	return NewObjectKey("a_role", []string{name}, account, "")
}

// share is the root of one job of a strict matrix, which manages the role of its own name and sees the others.
func share(name, account string, sees ...string) Root {
	inventory := &Unmanaged{Types: 1, IsShare: true, Managed: []ObjectKey{keyOf(name, account)}}
	for _, other := range sees {
		address := ObjectAddress("a_role", other)
		inventory.Objects = append(inventory.Objects, Object{Type: "a_role", Name: other, Address: address, Key: keyOf(other, account)})
		inventory.Deferred = append(inventory.Deferred, Finding{Address: address, Class: UnmanagedObject, Severity: Medium})
	}
	return Root{Name: name, Drift: &Drift{Unmanaged: inventory}}
}

func withHighFindings(root Root) Root {
	for _, finding := range root.Drift.Unmanaged.Deferred {
		finding.Severity = High
		root.Drift.Findings = append(root.Drift.Findings, finding)
	}
	root.Drift.Unmanaged.Deferred = nil
	return root
}

// withSecretName gives a root a role that no key can be matched with.
func withSecretName(root Root, account string) Root {
	root.Drift.Unmanaged.Veiled = []ObjectKey{keyOf("secret", account).Veiled("a_role")}
	return root
}

func TestMergingUnmanagedObjects(t *testing.T) {
	for name, c := range map[string]struct {
		roots    []Root
		findings []string
		isWhole  bool
	}{
		"what another job manages":      {[]Root{share("a", "1", "b"), share("b", "1", "a")}, nil, true},
		"even if it was high":           {[]Root{withHighFindings(share("a", "1", "b")), share("b", "1")}, nil, true},
		"in an account that is unknown": {[]Root{share("a", "1", "b"), share("b", "")}, nil, true},
		"in another account":            {[]Root{share("a", "1", "b"), share("b", "2")}, []string{"a: a_role b"}, true},
		"what both see":                 {[]Root{share("b", "1", "x"), share("a", "1", "x")}, []string{"a: a_role x"}, true},
		"what is high for one":          {[]Root{share("a", "1", "x"), withHighFindings(share("b", "1", "x"))}, []string{"b: a_role x"}, true},
		"what may have a secret name":   {[]Root{share("a", "1", "secret"), withSecretName(share("b", "1"), "1")}, nil, false},
		"what that root lacks too":      {[]Root{share("a", "1", "x", "b"), withSecretName(share("b", "1", "x"), "1")}, []string{"a: a_role x"}, true},
		"a secret name elsewhere":       {[]Root{share("a", "1", "x"), withSecretName(share("b", "2"), "2")}, []string{"a: a_role x"}, true},
		"a job that failed":             {[]Root{share("a", "1", "b"), {Name: "b", Failure: Failf(ReasonPlan, "no")}}, nil, false},
		"a report that is missing":      {[]Root{share("a", "1", "b")}, nil, false},
	} {
		t.Run(name, func(t *testing.T) {
			var legs []Leg
			for _, root := range c.roots {
				legs = append(legs, Leg{Run: &Run{Command: CommandDrift, Roots: []Root{root}}})
			}
			var run Run
			run.Merge(legs, []string{"a", "b"})
			var findings []string
			for _, root := range run.Roots {
				if root.Drift == nil {
					continue
				}
				for _, finding := range root.Drift.Findings {
					findings = append(findings, root.Name+": "+finding.Address)
				}
			}
			count, isWhole := run.UnmanagedCount()
			if diff := cmp.Diff(c.findings, findings); diff != "" || count != len(c.findings) || isWhole != c.isWhole {
				t.Errorf("%d objects, whole: %v; findings (-want +got):\n%s", count, isWhole, diff)
			}
		})
	}
}
