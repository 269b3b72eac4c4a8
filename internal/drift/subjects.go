package drift

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/result"
)

// subject is one resource instance with its entries in the plan. Either may be nil.
type subject struct{ outside, planned *plan.Change }

func (s subject) entry() *plan.Change { return cmp.Or(s.planned, s.outside) }

func (s subject) isDeleted() bool { return s.outside != nil && s.outside.Action == result.Delete }

type instance struct{ address, deposed string }

// subjects pairs what the refresh found with what the plan does.
func subjects(p *plan.Plan, outsideOnly bool) []subject {
	var all []subject
	index := map[instance]int{}
	if !outsideOnly {
		for i := range p.Changes {
			c := &p.Changes[i]
			index[instance{c.Address, c.Deposed}] = len(all)
			all = append(all, subject{planned: c})
		}
	}
	successors := successorsIn(p)
	for i := range p.Drift {
		c := &p.Drift[i]
		next := successors[c.Address]
		if c.Action == result.NoOp || c.Action == result.Delete && next.exists {
			continue
		}
		at, isPlanned := index[instance{cmp.Or(next.address, c.Address), c.Deposed}]
		if isPlanned && all[at].outside == nil {
			all[at].outside = c
		} else {
			all = append(all, subject{outside: c})
		}
	}
	return all
}

// successor is what an instance is called now that its block has gained or lost an index.
type successor struct {
	address string
	exists  bool // in the state, after the refresh
}

// successorsIn finds them for the entries of the refresh whose own address the plan no longer has.
// Terraform before 1.1 reports a resource that gained count as deleted.
func successorsIn(p *plan.Plan) map[string]successor {
	if len(p.Drift) == 0 {
		return nil
	}
	exists := map[string]bool{}
	for i := range p.Managed {
		exists[p.Managed[i].Address] = true
	}
	known := map[string]bool{}
	for i := range p.Changes {
		c := &p.Changes[i]
		known[c.Address] = true
		exists[c.Address] = exists[c.Address] || slices.Contains([]result.Action{result.NoOp, result.Update}, c.Action)
	}
	successors := map[string]successor{}
	for i := range p.Drift {
		old := p.Drift[i].Address
		renamed := withOrWithoutIndex(old)
		if !known[old] && !exists[old] && (known[renamed] || exists[renamed]) {
			successors[old] = successor{address: renamed, exists: exists[renamed]}
		}
	}
	return successors
}

// withOrWithoutIndex gives the address that the tool moves an instance to when its block gains or loses count.
func withOrWithoutIndex(address string) string {
	if bare, hasIndex := strings.CutSuffix(address, "[0]"); hasIndex {
		return bare
	}
	return address + "[0]"
}
