package access

import (
	"slices"
	"strings"
)

var (
	postgresAttribute = &dialect{allows: "grants it {what}", what: "an attribute", includes: ranked("superuser > *"), isAdmin: roleAmong("superuser")}
	postgresOwner     = &dialect{allows: "makes {what} its owner", what: "a role"}
	postgresMember    = &dialect{allows: "makes {who} a member of {what}", what: "a role", isAdmin: roleAmong(postgresAdminRoles)}
	postgresRoleAdmin = &dialect{allows: "lets {who} make others members of {what}", what: "a role"}

	postgresGrant          = postgresPrivileges("grants {what}{ on }{ to }")
	postgresGrantOption    = postgresPrivileges("lets {who} grant others {what}{ on }")
	postgresDefault        = postgresPrivileges("grants {what} by default{ on }{ to }")
	postgresDefaultsOption = postgresPrivileges("lets {who} grant others {what} by default{ on }")
)

// postgresAdminRoles are the clouds' superusers, and the roles that reach the server's own files.
const postgresAdminRoles = "postgres, rds_superuser, cloudsqlsuperuser, alloydbsuperuser, azure_pg_admin, " +
	"pg_execute_server_program, pg_read_server_files, pg_write_server_files"

func postgresPrivileges(sentence string) *dialect {
	return &dialect{
		allows: sentence, what: "a privilege", includes: ranked("ALL > *"),
		isPublic: memberAmong(everyRole.text), openByDefault: "CONNECT TEMPORARY EXECUTE USAGE",
	}
}

// everyRole has a pattern that is not everything's, so that a line calls it by its name.
var everyRole = term{text: "PUBLIC", key: "**"}

var withGrantOption = is("with_grant_option", "true")

var postgresBindings = []bindingType{
	{types: "postgresql_role", dialect: postgresAttribute, flags: "superuser create_role create_database replication bypass_row_level_security", isOwn: true},
	{types: "postgresql_role", family: "postgresql", dialect: postgresMember, who: "name", what: "roles"},
	{types: "postgresql_grant_role", family: "postgresql", dialect: postgresMember, who: "role", what: "grant_role"},
	{types: "postgresql_grant_role", only: is("with_admin_option", "true"), dialect: postgresRoleAdmin, who: "role", what: "grant_role"},
	{types: "postgresql_database postgresql_schema", dialect: postgresOwner, what: "owner", whatIsComputed: true, isOwn: true},
	{types: "postgresql_grant", dialect: postgresGrant, who: "role", what: "privileges", keys: asPostgresGrant},
	{types: "postgresql_grant", only: withGrantOption, dialect: postgresGrantOption, who: "role", what: "privileges", keys: asPostgresGrant},
	{types: "postgresql_default_privileges", dialect: postgresDefault, who: "role", what: "privileges", keys: asPostgresGrant},
	{
		types: "postgresql_default_privileges", only: withGrantOption, dialect: postgresDefaultsOption,
		who: "role", what: "privileges", keys: asPostgresGrant,
	},
}

// allPrivileges is how the server reads back ALL, by the type of object.
var allPrivileges = map[string]string{
	"database": "CONNECT CREATE TEMPORARY",
	"schema":   "CREATE USAGE",
	"table":    "SELECT INSERT UPDATE DELETE TRUNCATE REFERENCES TRIGGER",
	"sequence": "SELECT UPDATE USAGE",
	"column":   "SELECT INSERT UPDATE REFERENCES",
}

// onlyPrivileges is what ALL stands for on the types of object that have only one.
var onlyPrivileges = map[string]string{
	"function": "EXECUTE", "procedure": "EXECUTE", "routine": "EXECUTE",
	"type": "USAGE", "foreign_data_wrapper": "USAGE", "foreign_server": "USAGE",
}

func asPostgresGrant(p *permission, grant place) {
	for i, role := range p.who.terms {
		if strings.EqualFold(role.key, everyRole.text) {
			p.who.terms[i].text = everyRole.text
			p.who.terms[i].key = everyRole.key
		}
	}
	p.what.terms = shortestSpelling(p.what, grant.first("object_type"))
	p.on = setOf(postgresObjects(grant))
	p.scope.container = ownerOf(grant, "database")
}

// shortestSpelling makes ALL and the privileges that it stands for compare alike.
func shortestSpelling(privileges set, objectType string) []term {
	areHidden := joined("", privileges.terms...).hidden
	if only := onlyPrivileges[objectType]; only != "" && privileges.has("ALL") {
		return termsOf([]string{only}, areHidden)
	}
	every := termsOf(strings.Fields(allPrivileges[objectType]), false)
	if len(every) > 0 && len(uncoveredTerms(every, privileges.terms, nil)) == 0 {
		return termsOf([]string{"ALL"}, areHidden)
	}
	return privileges.terms
}

// postgresObjects names them like "table shop.public.orders". A table's key covers its columns, and that of a default
// privilege starts with the role whose new objects it is for.
func postgresObjects(grant place) []term {
	objectType := setOf(grant.terms("object_type")).terms[0]
	names := [][]term{grant.terms("database")}
	if objectType.key != "database" {
		names = append(names, grant.terms("schema"))
	}
	if objectType.key != "database" && objectType.key != "schema" {
		names = append(names, grant.terms("objects"))
	}
	if objectType.key == "column" {
		objectType = literal("table")
		names = append(names, grant.terms("columns"))
	}
	var objects []term
	for _, name := range qualified(names) {
		object := joined(" ", objectType, name)
		object.key = grant.first("owner") + "/" + object.key + ".*"
		objects = append(objects, object)
	}
	return objects
}

// qualified returns each name that has one of the terms at each level. A level without any stands for all.
func qualified(levels [][]term) []term {
	names := [][]term{nil}
	for _, level := range levels {
		if len(level) == 0 {
			level = []term{literal("*")}
		}
		var longer [][]term
		for _, name := range names {
			for _, t := range level {
				longer = append(longer, slices.Concat(name, []term{t}))
			}
		}
		names = longer
	}
	var whole []term
	for _, name := range names {
		whole = append(whole, joined(".", name...))
	}
	return whole
}
