package access

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/result"
)

// association puts a subnet on a route table.
type association struct {
	subnet   []term
	from, to home
}

// readAssociation returns nil for any other change, and for one that leaves the subnet on its table.
func readAssociation(c Change) *association {
	if c.Type != "aws_route_table_association" {
		return nil
	}
	before := placeOf(c.Before)
	now := placeOf(c.After)
	a := association{subnet: now.terms("subnet_id"), to: homeOf(routeTable, now, "route_table_id")}
	if before.first("subnet_id") == now.first("subnet_id") {
		a.from = homeOf(routeTable, before, "route_table_id")
	}
	if len(a.subnet) == 0 || a.from.owner == a.to.owner {
		return nil
	}
	return &a
}

// routedSubnet knows only the routes of the resources that change. A subnet that is not known yet is new, and ordinary.
func (e *Entry) routedSubnet(w wording) []result.Widening {
	a := e.association
	if a == nil || !e.survey.after.routesToInternet(a.to) || e.survey.before.routesToInternet(a.from) {
		return nil
	}
	text := "puts " + w.terms(a.subnet, "a subnet") + " on a route table that leads to an internet gateway"
	if a.subnet[0].unknown {
		return []result.Widening{{Level: result.AccessPrivate, Text: text, Ordinary: true}}
	}
	return []result.Widening{{Level: result.AccessPublic, Text: text}}
}

func (p *pool) routesToInternet(table home) bool {
	s, _ := byOwner(table, false)
	return slices.ContainsFunc(p.rules[s], func(r *rule) bool { return r.manner == routed })
}
