package sqldb_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/dowser-search/dowser/internal/sqldb"
	"github.com/dowser-search/dowser/internal/tabular"
	"github.com/dowser-search/dowser/internal/testenv/dbtest"
)

const (
	sam   = "sam@a.example"
	samID = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
)

// members has Sam in the organization 1, and someone else in 2, under columns that compare loosely.
var members = map[string]string{
	"postgres": `create extension citext; create domain user_id as int check (value >= 0);
		create collation loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false);
		create table m (org int, n int, email citext, id uuid, other text collate loose, amount numeric, own user_id, ids int[], doc jsonb);
		insert into m values (1, 7, 'SAM', 'ID', 'SAM', 7, 7, '{7}', '{"sub": "SAM"}'), (2, 0, 'kim', null, 'kim', 0, 0, '{0}', '{}');
		create function orgs_of(int) returns setof int language sql as 'select org from m where n = $1';
		create function orgs_by_id(uuid) returns setof int language sql as 'select org from m where id = $1';
		create function orgs_by_email(citext) returns setof int language sql as 'select org from m where email = $1'`,
	"mariadb": `create table m (org int, n int, email varchar(40), id uuid, other varchar(40) character set latin1, amount decimal(9), raw binary(16), doc json,
			padded varchar(40) collate utf8mb4_bin as (email));
		insert into m (org, n, email, id, other, amount, raw, doc)
		values (1, 7, 'SAM', 'ID', 'SAM', 7, unhex(replace('ID', '-', '')), '{"sub": "SAM"}'), (2, 0, 'kim', null, 'zoë', 0, null, '{}')`,
	"sqlite": `create table m (org int, n integer, email text collate nocase, id text collate nocase, other text collate rtrim, amount real, doc text);
		insert into m values (1, 7, 'SAM', 'ID', 'SAM', 7, '{"sub": "SAM"}'), (2, 0, 'kim', null, 'kim', 0, '{}')`,
}

var strangers = []string{
	"007", " 7", "7 ", "+7", "7.0", "7e0", "0x7", "7f3a9c1e-0000-4000-8000-000000000000", "auth0|abc", "", "-0", "-1", "99999999999999999999", "7\x00",
	"sám@a.example", "SAM@a.example", sam + " ", sam + "\x00", "ｓam@a.example", "s\u200bam@a.example", "🙂", "%", "x' or '1'='1",
	strings.ToUpper(samID), strings.ReplaceAll(samID, "-", ""), "{" + samID + "}",
}

func openMembers(t *testing.T, d *dbtest.Database) *sqldb.DB {
	t.Helper()
	d.Exec(t, strings.NewReplacer("SAM", sam, "'ID'", "'"+samID+"'").Replace(members[d.Kind]))
	// An optimizer takes short cuts through a key.
	d.Exec(t, "create table keyed as select org, n, email from m; create unique index by_n on keyed (n); create index by_email on keyed (email)")
	return open(t, d.URL)
}

// ask runs a query in which each ? stands for the subject.
func ask(t *testing.T, db *sqldb.DB, query string, subject any) (string, error) {
	t.Helper()
	var args []any
	for i, part := range strings.Split(query, "?") {
		if i == 0 {
			query = part
		} else {
			query, args = query+db.Param(i)+part, append(args, subject)
		}
	}
	lookup, err := db.Lookup(query, len(args), 2)
	if err != nil {
		return "", err
	}
	rows, err := lookup.Objects(t.Context(), sqldb.Caller{}, args)
	var found strings.Builder
	for _, row := range rows {
		found.WriteString(row.Text)
	}
	return found.String(), err
}

func TestLookupsMatchExactly(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		db := openMembers(t, d)
		for _, c := range []struct{ only, subject, from string }{
			{"", "7", "m where n = ?; -- by id"},
			{"", "7", "m WHERE(?=m.n)AND org>0 order by org limit 5"},
			{"", "7", "m where amount = ?"},
			{"", "7", "keyed where n = ?"},
			{"", "7", "m join (select n as k from keyed) u on k = n where k = ?"},
			{"", "7", "keyed group by org, n having n = ?"},
			{"mariadb", "7", "keyed group by org having max(n) = ?"},
			{"", sam, "keyed where email = ?"},
			{"", "7", "m where n in (?, 99)"},
			{"", "7", "m where n in (?)"},
			{"", "7", "m where not n <> ?"},
			{"", "7", "m where n = cast(? as decimal)"},
			{"", "7", "m where (n, org) = (?, 1)"},
			{"", "7", "m where case when n = ? then 1 else 0 end = 1"},
			{"", "7", "m where ? in (select x.n from m x where x.org = m.org)"},
			{"", "7", "m where org in (select org from m where n = /* ) */ ? -- ' \n)"},
			{"", "7", "m where n = ? or email = 'it''s = (' and n = ?"},
			{"", sam, "m where email = ?"},
			{"", sam, "m where other = ?"},
			{"", sam, "m where ? in (email, m.email)"},
			{"", sam, "m where n = (select n from m where email = ?)"},
			{"", sam, "m join (select 1 as one) u on email = ? left join (select 2 as two) v on one = two"},
			{"", samID, "m where id = ?"},

			{"postgres", "7", "m where own = ?"},
			{"postgres", "7", "m where n = ?::text::int"},
			{"postgres", "7", "m where n is not distinct from ?"},
			{"postgres", "7", "m where ? = any(ids)"},
			{"postgres", "7", "m where n = any(array[?::int])"},
			{"postgres", "7", "m where ids @> array[?::int]"},
			{"postgres", "7", "orgs_of(?) org"},
			{"postgres", "7", "m, (select ?::bigint as sub) me where n = sub"},
			{"postgres", "7", "m, (select cast(? as text) as sub) me where n = me.sub::int"},
			{"postgres", sam, "m, (select ?::text as sub) me where other = me.sub"},
			{"postgres", samID, "orgs_by_id(?) org"},
			{"postgres", samID, "m where id = ?::uuid"},
			{"postgres", sam, "m where doc ->> 'sub' = ?"},
			{"postgres", sam, "m where doc @> jsonb_build_object('sub', ?::text)"},
			{"mariadb", "7", "m where n = ? and cast(cast(n as char) as binary) = ?"},
			{"mariadb", "7", "m where n <=> ? && true # why"},
			{"mariadb", "7", "m where n = convert(?, unsigned)"},
			{"mariadb", sam, "m where padded = ?"},
			{"mariadb", sam, "m where binary `email` = ?"},
			{"mariadb", sam, "m where email = ? collate utf8mb4_bin"},
			{"mariadb", sam, "m where json_contains(doc, json_quote(?), '$.sub')"},
			{"mariadb", sam, "m where json_extract(doc, '$.sub') = ?"},
			{"sqlite", "7", "m where [n] is ?"},
			{"sqlite", sam, "m where exists (select 1 from json_each(doc) where value == ?)"},
		} {
			if c.only != "" && c.only != d.Kind {
				continue
			}
			query := "select org from " + c.from
			if got, err := ask(t, db, query, c.subject); got != `{"org":1}` {
				t.Errorf("%s: Sam finds %q, %v", query, got, err)
			}
			if got, err := ask(t, db, query, nil); got != "" || err != nil {
				t.Errorf("%s: nobody finds %q, %v", query, got, err)
			}
			for _, stranger := range strangers {
				if got, err := ask(t, db, query, stranger); got != "" || err != nil {
					t.Errorf("%s: %q finds %q, %v", query, stranger, got, err)
					break
				}
			}
		}
	})
}

func TestAConversionInsideAFunctionKeepsTheSpelling(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		db := openMembers(t, d)
		for _, c := range []struct{ only, subject, from string }{
			{"", "7", "m where n = coalesce(?, 0)"},
			{"", "7", "m where n = coalesce(cast(? as integer), 0)"},
			{"", "7", "m where n in (99, abs(cast(? as integer)))"},
			{"", "7", "m where not coalesce(cast(nullif(?, '') as decimal), 99) <> n"},
			{"postgres", "7", "m where n = coalesce(cast(nullif(?, '') as decimal), -5)"},
			{"", "7", "m where (n, org) = (nullif(cast(? as integer), 0), 1)"},
			{"", "7", "m where abs(cast(? as integer)) in (select x.n from m x where x.org = m.org)"},
			{"", "7", "m where n = abs(?)"},
			{"", "7", "m where n = round(lower(?))"},
			{"", "7", "m where n = coalesce(floor(?), 0)"},
			{"postgres", "7", "m where n = coalesce(?::int, 0)"},
			{"postgres", "7", "m where n = greatest(?::int, 0)"},
			{"postgres", "7", "m where n = abs(?::text::int)"},
			{"postgres", "7", "m where n = abs(?::float8)"},
			{"postgres", "7", "m where own = coalesce(nullif(?, '')::user_id, 99)"},
			{"postgres", "7", "m where abs(?::int) = any(ids)"},
			{"postgres", "7", "m where n = coalesce(?::text::int, n + 1)"},
			{"postgres", "7", "m where n = case when length(?) < 9 then $1::int end"},
			{"postgres", "7", "m where n = any(array[?::text::int])"},
			{"postgres", "7", "m where ids @> array[lower(?)::int]"},
			{"postgres", "7", "orgs_of(cast(nullif(?, '') as int)) org"},
			{"postgres", "7", "(select ?::text as sub) me, orgs_of(me.sub::int) org"},
			{"postgres", "7", "m, (select ?::text as sub) me where n = abs(me.sub::int)"},
			{"postgres", "7", "m, (select ?::text::int as sub) me where n = sub"},
			{"postgres", samID, "m where id = coalesce(?, gen_random_uuid())"},
			{"postgres", samID, "orgs_by_id(?::text::uuid) org"},
			{"postgres", sam, "m where email = coalesce(?::citext, '')"},
			{"mariadb", "7", "m where n = greatest(?, 0)"},
			{"mariadb", "7", "m where n = ifnull(cast(? as unsigned), 0)"},
			{"mariadb", samID, "m where id = coalesce(cast(? as uuid), null)"},
			{"sqlite", "7", "m where n = max(cast(? as integer), 0)"},
		} {
			// PostgreSQL has no round of text.
			if c.only != "" && c.only != d.Kind || d.Kind == "postgres" && strings.Contains(c.from, "round") {
				continue
			}
			query := "select org from " + c.from
			if got, err := ask(t, db, query, c.subject); got != `{"org":1}` {
				t.Errorf("%s: Sam finds %q, %v", query, got, err)
			}
			if _, err := ask(t, db, query, nil); err != nil {
				t.Errorf("%s: for nobody: %v", query, err)
			}
			for _, stranger := range strangers {
				if strings.HasPrefix(stranger, "-") {
					continue // It is these functions' job to turn a negative number into another.
				}
				if got, err := ask(t, db, query, stranger); got != "" || err != nil {
					t.Errorf("%s: %q finds %q, %v", query, stranger, got, err)
					break
				}
			}
		}
	})
}

func TestALookupMayAskForWhatItIgnores(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		db := openMembers(t, d)
		for _, c := range []struct{ only, condition, subject, want string }{
			{"", "lower(email) = lower(?)", "SAM@a.example", `{"org":1}`},
			{"", "lower(email) = lower(?)", "sám@a.example", ""},
			{"", "n = cast(substr(?, 7) as decimal)", "auth0|7", `{"org":1}`},
			{"", "n = cast(substr(?, 7) as decimal)", "auth0|007", ""},
			{"", "n = cast(substr(?, 7) as decimal)", "auth0|abc", ""},
			{"", "n = abs(cast(substr(?, 7) as decimal))", "auth0|7", `{"org":1}`},
			{"", "n = abs(cast(substr(?, 7) as decimal))", "auth0|007", ""},
			{"postgres", "org in (select orgs_by_id(lower(?)::uuid))", strings.ToUpper(samID), `{"org":1}`},
			{"postgres", "n = 7 and date '2030-01-02' = date(?::timestamptz)", "2030-01-02T12:00:00Z", `{"org":1}`},
			{"mariadb", "crc32(email) = crc32(?)", sam, `{"org":1}`},
			{"mariadb", "raw = unhex(replace(?, '-', ''))", samID, `{"org":1}`},
			{"mariadb", "other = ?", "zoë", `{"org":2}`},
		} {
			if c.only != "" && c.only != d.Kind {
				continue
			}
			if got, err := ask(t, db, "select org from m where "+c.condition, c.subject); got != c.want || err != nil {
				t.Errorf("%s: %q finds %q, %v", c.condition, c.subject, got, err)
			}
		}
	})
}

func TestLookupsThatCannotBeMadeExactAreRefused(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		db := openMembers(t, d)
		loose := []string{"m where instr(email, ?) > 0", "m where n = ? + 0", "m, (select ? as sub) me where n = sub", "m where case n when ? then 1 end"}
		if d.Kind == "postgres" {
			loose = []string{"orgs_by_email(?) org", "m where email ~ ?"}
		}
		for _, from := range append(loose, "m where email like ?") {
			got, err := ask(t, db, "select org from "+from, "007")
			if got != "" || !strings.Contains(fmt.Sprint(err), "as in `user_id = "+db.Param(1)) {
				t.Errorf("%s: %q, %v", from, got, err)
			}
		}
		if _, err := db.Lookup("select org from m -- where n = ? or n = $1", 1, 2); err == nil {
			t.Error("a query that ignores its argument is accepted")
		}
	})
}

func TestALookupsOwnFaultsAreErrors(t *testing.T) {
	t.Parallel()
	db := openMembers(t, dbtest.Postgres(t))
	for _, query := range []string{"select other::int from m where n = ?", "select org from m where n = ? and org = 'x'", "select org, org from m where n = ?"} {
		if got, err := ask(t, db, query, "7"); err == nil {
			t.Errorf("%s gives %q", query, got)
		}
	}
	if _, err := ask(t, db, "select generate_series(1, 3) from m where n = ?", int64(7)); !errors.Is(err, tabular.ErrLimit) {
		t.Errorf("past the limit: %v", err)
	}
}

func TestALookupKeepsSQLitesDeclaredTypes(t *testing.T) {
	t.Parallel()
	d := dbtest.SQLite(t)
	d.Exec(t, "create table m (n int, admin boolean); insert into m values (7, true)")
	if got, err := ask(t, open(t, d.URL), "select admin from m where n = ?", "7"); got != `{"admin":true}` {
		t.Errorf("got %s, %v", got, err)
	}
}
