package access

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/value"
)

// AreEquivalentPolicies reports whether two AWS policy documents allow and deny the very same, however they spell it.
func AreEquivalentPolicies(a, b *value.Value) bool {
	ours := statementsOf(a)
	theirs := statementsOf(b)
	return len(ours) > 0 && len(theirs) > 0 && coversAll(ours, theirs) && coversAll(theirs, ours)
}

// statementsOf returns none for a document of which some statement cannot be read.
func statementsOf(document *value.Value) []permission {
	var statements []permission
	for _, statement := range placeOf(document).all("Statement") {
		p := readStatement(statement, permission{dialect: grantingPolicy})
		hasEffect := p.denies || statement.first("Effect") == "Allow"
		if !hasEffect || len(p.what.terms) == 0 {
			return nil
		}
		statements = append(statements, p)
	}
	return statements
}

// coversAll reports whether the statements of one document, effect by effect, leave out nothing of another's.
func coversAll(covering, covered []permission) bool {
	var known pool
	known.add(grants{permissions: covering}, bySlot)
	return !slices.ContainsFunc(covered, func(p permission) bool {
		s, _ := bySlot(p.home, p.denies)
		return !known.seenPermissions[p.identity()] && len(p.gaps(known.permissionsOver(p, s))) > 0
	})
}
