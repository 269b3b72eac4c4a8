package access

import "strings"

// lakeResources are the blocks that say what a Lake Formation grant is on, each with the parts of that thing's name.
var lakeResources = []struct{ block, parts string }{
	{"database", "name"},
	{"table", "database_name name"},
	{"table_with_columns", "database_name name column_names"},
	{"data_location", "arn"},
	{"data_cells_filter", "database_name table_name name"},
	{"lf_tag", "key values"},
	{"lf_tag_policy", "expression.key expression.values"},
}

// onLakeResource goes by the one block that is written: the provider plans the others as unknown. Without one, a grant is on the catalog.
func onLakeResource(p *permission, grant place) {
	p.on = setOf([]term{literal("catalog")})
	for _, r := range lakeResources {
		if len(grant.value.Get(r.block).Elements()) == 0 {
			continue
		}
		for _, block := range grant.all(r.block) {
			p.on = setOf(lakeNames(block.alone(), r.parts))
		}
	}
}

// lakeNames gives each a key that covers what is inside it, as a table does its columns.
func lakeNames(block place, parts string) []term {
	var levels [][]term
	for part := range strings.FieldsSeq(parts) {
		levels = append(levels, block.terms(part))
	}
	if len(levels) > 1 && block.first("wildcard") == "true" {
		levels[len(levels)-1] = nil
	}
	names := qualified(levels)
	if len(levels) > 1 {
		for i := range names {
			names[i].key += ".*"
		}
	}
	return names
}
