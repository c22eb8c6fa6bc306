package scaffold

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/sqldb"
)

// These values are judgements, not measurements.
const (
	// maxTables keeps the draft of a large schema short enough to read.
	maxTables      = 10
	inspectTimeout = time.Minute
)

// relation is a table or a view.
type relation struct {
	name    string
	sql     string // its name in a query
	columns []string
}

// database is an open database, with its readable relations and the URL by which the config refers to it.
type database struct {
	*sqldb.DB
	url       string
	relations []relation
}

func (d *Draft) addDatabase(ctx context.Context, url string) error {
	db, err := sqldb.Open(url)
	if err != nil {
		return err
	}
	defer db.Close()
	source := database{DB: db, url: d.reference(db, url)}
	if err := source.inspect(ctx); err != nil {
		return err
	}
	chosen, err := d.choose(source.relations)
	if err != nil {
		return err
	}
	for _, r := range chosen {
		d.addCategory(source.category(r))
	}
	if d.Lookup == nil {
		d.Lookup = source.lookup()
	}
	return nil
}

// hasPassword matches a URL that may hold a password. A false match is harmless.
var hasPassword = regexp.MustCompile(`//.*:.*@|:.*@tcp\(|(?i:password *=)`)

// reference returns the URL as the config will hold it, or the name of a variable if it has a password.
func (d *Draft) reference(db *sqldb.DB, url string) string {
	if db.Dialect == sqldb.SQLite {
		return "sqlite:" + d.relative(sqldb.SQLitePath(url))
	}
	if !hasPassword.MatchString(url) {
		return strings.TrimSpace(url)
	}
	variable := "DATABASE_URL"
	if len(d.Variables) > 0 {
		variable += fmt.Sprint("_", len(d.Variables)+1)
	}
	d.Variables = append(d.Variables, variable)
	return variable
}

func (db *database) inspect(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, inspectTimeout)
	defer cancel()
	rows, err := db.All(ctx, sqldb.Statement{SQL: db.Tables})
	if err != nil {
		return err
	}
	for _, row := range rows {
		r := relation{name: row[1].Text, sql: db.identifier(row[1].Text)}
		if schema := row[0].Text; schema != "" {
			r.name, r.sql = schema+"."+r.name, db.identifier(schema)+"."+r.sql
		}
		// A view that is broken, or may not be read, is no reason to give up on the rest.
		if columns, err := db.Describe(ctx, "select * from "+r.sql); err == nil && len(columns) > 0 {
			r.columns = sqldb.Names(columns)
			db.relations = append(db.relations, r)
		}
	}
	if len(db.relations) == 0 {
		return errors.New("the database has no table that this user may read")
	}
	return ctx.Err()
}

var (
	plainIdentifier = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)
	// reserved holds the keywords of any of the databases that tables and columns are often named after.
	reserved = strings.Fields(`user order group groups key keys table check index references condition
		rank range case column default grant option release role session signal system trigger usage values window`)
)

// identifier quotes a name only where it must, since people will edit these queries.
func (db *database) identifier(name string) string {
	if plainIdentifier.MatchString(name) && !slices.Contains(reserved, name) {
		return name
	}
	return db.Quote(name)
}

func (d *Draft) choose(relations []relation) (chosen []relation, err error) {
	var names []string
	for _, r := range relations {
		names = append(names, r.name)
		_, known := guess(r.name, r.columns)
		if slices.Contains(d.Tables, r.name) || len(d.Tables) == 0 && known {
			chosen = append(chosen, r)
		} else {
			d.Skipped = append(d.Skipped, r.name)
		}
	}
	for _, name := range d.Tables {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("there is no table %q; the tables are %s", name, strings.Join(names, ", "))
		}
	}
	if len(chosen) == 0 || len(d.Tables) == 0 && len(chosen) > maxTables {
		return nil, fmt.Errorf("say which tables to search, with --table; the tables are %s", strings.Join(names, ", "))
	}
	return chosen, nil
}

func (db *database) category(r relation) Category {
	columns := r.columns
	nameParts := matching(columns, []string{"first_name", "last_name"})
	joinsName := len(nameParts) == 2 && first(columns, []string{"name", "full_name", "display_name"}) == ""
	if joinsName {
		columns = append(slices.DeleteFunc(slices.Clone(columns), func(c string) bool { return slices.Contains(nameParts, c) }), "name")
	}
	c, _ := guess(r.name, columns)
	c.SQL = &config.SQL{UpdatedAt: first(columns, updatedNames), Deleted: first(columns, deletedNames)}
	join, scope := db.join(r, c)
	own := db.identifier
	if join != "" {
		own = func(column string) string { return "t." + db.identifier(column) }
	}
	var selected []string
	f := c.Fields
	for _, column := range slices.Concat([]string{f.ID, f.Title}, f.Search, f.Codes, []string{c.Scope, c.SQL.UpdatedAt, c.SQL.Deleted}) {
		expression := own(column)
		if joinsName && column == "name" {
			expression = fmt.Sprintf("concat_ws(' ', %s, %s) as name", own(nameParts[0]), own(nameParts[1]))
		}
		if column != "" && !slices.Contains(selected, expression) {
			selected = append(selected, expression)
		}
	}
	if join != "" {
		c.Scope, selected = scope, append(selected, "m."+db.identifier(scope))
	}
	c.SQL.Statement = config.Statement{URL: db.url, Query: "select " + strings.Join(selected, ", ") + " from " + r.sql + join}
	return c
}

// join takes a scope from a table of memberships, for a category that has none of its own.
func (db *database) join(r relation, c Category) (clause, scope string) {
	members, key := db.memberships(singular(r.name) + "_id")
	if c.Scope != "" || key == "" {
		return "", ""
	}
	clause = fmt.Sprintf(" t left join %s m on m.%s = t.%s%s",
		members.sql, db.identifier(key), db.identifier(c.Fields.ID), db.notDeleted(members))
	return clause, first(members.columns, scopeNames)
}

// notDeleted returns a condition that leaves out the memberships that have been soft-deleted.
func (db *database) notDeleted(members relation) string {
	if deleted := first(members.columns, []string{"deleted_at"}); deleted != "" {
		return " and m." + db.identifier(deleted) + " is null"
	}
	return ""
}

var membershipName = regexp.MustCompile(`(?i)member|(org|tenant|workspace|account|team)\w*users?$|^users?_?(org|tenant|workspace|account|team)`)

// memberships finds a table that ties one of the keys to organizations, and returns it with that column.
func (db *database) memberships(keys ...string) (relation, string) {
	for _, r := range db.relations {
		if key := first(r.columns, keys); key != "" && membershipName.MatchString(r.name) && first(r.columns, scopeNames) != "" {
			return r, key
		}
	}
	return relation{}, ""
}

func (db *database) lookup() *config.Statement {
	members, subject := db.memberships(subjectNames...)
	if subject == "" {
		return nil
	}
	org := db.identifier(first(members.columns, scopeNames))
	if org != "org_id" {
		org += " as org_id"
	}
	query := fmt.Sprintf("select %s from %s m where %s = %s%s", org, members.sql, db.identifier(subject), db.Param(1), db.notDeleted(members))
	return &config.Statement{URL: db.url, Query: query}
}
