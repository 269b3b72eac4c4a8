package access

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/result"
)

const associationType = "aws_route_table_association"

// association puts a subnet on a route table.
type association struct {
	subnet []term
	table  home
}

func associationOf(resource place) *association {
	subnet := resource.terms("subnet_id")
	if len(subnet) == 0 {
		return nil
	}
	return &association{subnet: subnet, table: homeOf(routeTable, resource, "route_table_id")}
}

// readAssociation returns nil for any other change.
func readAssociation(c Change) *association {
	if c.Type != associationType {
		return nil
	}
	return associationOf(placeOf(c.After))
}

func (s *Survey) noteOldTable(c Change) {
	if c.Type != associationType {
		return
	}
	if old := associationOf(placeOf(c.Before)); old != nil {
		s.oldTables[old.subnet[0].text] = old.table
	}
}

// routedSubnet knows only the routes of the resources that change. A subnet that is not known yet is new, and ordinary.
func (e *Entry) routedSubnet(w wording) []result.Widening {
	a := e.association
	if a == nil || !e.survey.after.routesToInternet(a.table) {
		return nil
	}
	old := e.survey.oldTables[a.subnet[0].text]
	if old.owner == a.table.owner || e.survey.before.routesToInternet(old) {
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
