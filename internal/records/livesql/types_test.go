package livesql_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/backendtest"
	"github.com/dowser-search/dowser/internal/records/livesql"
	"github.com/dowser-search/dowser/internal/records/mapping"
	"github.com/dowser-search/dowser/internal/testenv/dbtest"
)

// over returns a category whose rows have an id and a name, and whatever else the schema names.
func over(d *dbtest.Database, query string, schema mapping.Schema) livesql.Options {
	c := category(d.URL, query, "", byNobody)
	schema.ID, schema.Title, schema.Search = "id", "name", append(schema.Search, "name")
	c.Schema = schema
	return c
}

func expect(t *testing.T, b records.Backend, scope access.Scope, query, want string) {
	t.Helper()
	if answer, err := backendtest.Ask(b, scope, query); err != nil || backendtest.Summary(answer) != want {
		t.Errorf("%.40q in %.100s gives %q (%v), want %q", query, fmt.Sprint(scope), backendtest.Summary(answer), err, want)
	}
}

const ownTypes = `create extension citext; create type mood as enum ('open', 'closed'); create domain small as int check (value < 10);
	create collation loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false)`

func TestFiltersCompareTheTextThatAResultShows(t *testing.T) {
	t.Parallel()
	d := dbtest.Postgres(t)
	d.Exec(t, ownTypes)
	others := []string{"", "07", "2026-03-14 09:30:00", "7.0", "7.5", "99999999999999999999", "OPEN", "TRUE", "a\x00", "open ", "t", "\xff"}
	for value, text := range map[string]string{
		"true": "true", "array[false, null]": "false", "'[true]'::jsonb": "true",
		"'open'::mood": "open", "array['open']::mood[]": "open", "'open'::char(8)": "open", "'open'::citext": "open", `'[["open"]]'::json`: "open",
		"7::smallint": "7", "7::small": "7", "array[[7], [8]]": "7", "7.00": "7", "7.50": "7.50", "array[7.0]": "7", "0.25::float8": "0.25", "'[7.0]'::jsonb": "7",
		"'2026-03-14'::date": "2026-03-14", "'2026-03-14 09:30'::timestamp": "2026-03-14T09:30:00", "'infinity'::timestamptz": "infinity",
		"'2026-03-14 10:30:00.5+01'::timestamptz": "2026-03-14T09:30:00.5Z", "array['2026-03-14 09:30Z']::timestamptz[]": "2026-03-14T09:30:00Z",
		"'10.0.0.1'::inet": "10.0.0.1", "'09:30'::time": "09:30:00",
	} {
		t.Run(value, func(t *testing.T) {
			query := "select 1 as id, 'Sam' as name, " + value + " as kind"
			b := mustOpen(t, over(d, query, mapping.Schema{Filters: []string{"kind"}}))
			expect(t, b, access.Leaf("kind", slices.Sorted(slices.Values(append(others, text)))...), "sam", "1")
			expect(t, b, access.Leaf("kind", others...), "sam", "")
			if len(text) >= records.MinQuery {
				expect(t, mustOpen(t, over(d, query, mapping.Schema{Search: []string{"kind"}})), backendtest.Staff, text, "1")
			}
		})
	}
}

func TestALooseCollationLetsNoHiddenRowTakeAPlace(t *testing.T) {
	t.Parallel()
	d := dbtest.Postgres(t)
	d.Exec(t, ownTypes+`; create table t (id text collate loose, name text collate loose, org text collate loose);
		insert into t select n, 'Sam', 'A' from generate_series(1, 150) n;
		insert into t values ('mine', 'Sam Lee', 'a'), ('MINE', 'Sam Leeds', 'a')`)
	b := mustOpen(t, over(d, "table t", mapping.Schema{Scope: []string{"org"}}))
	expect(t, b, access.Leaf("org", "a"), "sam", "mine MINE")
	for id, want := range map[string]int{"mine": 1, "Mine": 0, "1": 0} {
		if rows, err := backendtest.Fetch(b, access.Leaf("org", "a"), id); err != nil || len(rows) != want {
			t.Errorf("%s has the rows %v, %v", id, rows, err)
		}
	}
}

func TestRanksOfEveryType(t *testing.T) {
	t.Parallel()
	d := dbtest.Postgres(t)
	// Twelve rows of each lower rank, with shorter titles, would fill the page if the database ordered them wrongly.
	for sqlType, c := range map[string]struct{ high, low, none string }{
		"bigint":      {"9223372036854775807", "9223372036854775806", "null"},
		"numeric":     {"10", "9.5", "'NaN'"},
		"float8":      {"-1e-9", "'-infinity'", "'NaN'"},
		"real":        {"'infinity'", "1e30", "'NaN'"},
		"date":        {"'2026-10-01'", "'2026-09-30'", "null"},
		"timestamp":   {"'infinity'", "'2026-01-01'", "null"},
		"timestamptz": {"'2026-01-01 00:00:00.000001Z'", "'2026-01-01 01:00+01'", "null"},
	} {
		query := fmt.Sprintf(`select 'high' as id, 'Sam Longest' as name, (%[2]s)::%[1]s as rank
			union all select 'low' || n, 'Sam Lee', (%[3]s)::%[1]s from generate_series(10, 21) n
			union all select 'none' || n, 'Sam B', (%[4]s)::%[1]s from generate_series(10, 21) n`, sqlType, c.high, c.low, c.none)
		b := mustOpen(t, over(d, query, mapping.Schema{Rank: "rank"}))
		expect(t, b, backendtest.Staff, "sam", "high low10 low11 low12 low13 low14 low15 low16 low17 low18 +")
	}
	for _, rank := range []string{"'10'::text", "'1 day'::interval", "array[1]", "'1'::jsonb", "true"} {
		_, err := open(t, over(d, "select 1 as id, 'Sam' as name, "+rank+" as rank", mapping.Schema{Rank: "rank"}))
		if err == nil || !strings.Contains(err.Error(), `"rank"`) || !strings.Contains(err.Error(), "cast it") {
			t.Errorf("%s: the check gives %v", rank, err)
		}
	}
}

func TestTitlesOfListsAndJSONCountAsShown(t *testing.T) {
	t.Parallel()
	d := dbtest.Postgres(t)
	for _, title := range []string{"array[%s]", "to_jsonb(%s::text)"} {
		query := fmt.Sprintf(`select 'title' as id, `+title+` as name, null as email
			union all select n::text, `+title+`, 'Sam Lee' from generate_series(10, 21) n`, "'Sam Longest'", "'Li'")
		expect(t, mustOpen(t, over(d, query, mapping.Schema{Search: []string{"email"}})), backendtest.Staff, "sam", "title 10 11 12 13 14 15 16 17 18 +")
	}
}

func TestMetadataChoosesAmongAnIDsRows(t *testing.T) {
	t.Parallel()
	const query = `select 1 as id, 'Sam' as name, role, '"\u0000"'::json as extra from unnest(array['owner', 'admin', null]) role`
	b := mustOpen(t, over(dbtest.Postgres(t), query, mapping.Schema{Metadata: []string{"role", "extra"}}))
	if answer, err := backendtest.Ask(b, backendtest.Staff, "sam"); err != nil || len(answer.Hits) != 1 || !strings.Contains(answer.Hits[0].Metadata, "admin") {
		t.Errorf("got %v, %v", answer, err)
	}
}

func TestIndexesServeScopesAndReads(t *testing.T) {
	t.Parallel()
	d := dbtest.Postgres(t)
	d.Exec(t, ownTypes)
	const uuid = "00000000-0000-0000-0000-000000000007"
	for i, c := range []struct{ value, id, misspelt string }{
		{"n", "7", "007"}, {"n::numeric", "7", "7.0"}, {"n::text", "7", "07"}, {"n::varchar", "7", "7 "}, {"n::char(8)", "7", "7 "},
		{"('a' || n)::citext", "a7", "A7"}, {"lpad(n::text, 32, '0')::uuid", uuid, strings.ReplaceAll(uuid, "-", "")},
	} {
		t.Run(c.value, func(t *testing.T) {
			d.Exec(t, fmt.Sprintf(`create table t%[1]d as select %[2]s as id, 'Sam' as name, n > 0 as open, array[n::text] as watchers from generate_series(1, 5000) n;
				create index on t%[1]d (id); create index on t%[1]d using gin (watchers); analyze t%[1]d`, i, c.value))
			// The subtitle tells how often the statement itself has scanned the whole table.
			query := fmt.Sprintf("select *, pg_stat_get_xact_numscans('t%[1]d'::regclass) as scans from t%[1]d", i)
			b := mustOpen(t, over(d, query, mapping.Schema{Subtitle: "scans", Scope: []string{"id", "watchers"}, Filters: []string{"open"}}))
			scope := access.AllOf(access.AnyOf(access.Leaf("id", c.id), access.Leaf("watchers", "7")), access.Leaf("open", "true"))
			if answer, err := backendtest.Ask(b, scope, "sam"); err != nil || backendtest.Summary(answer) != c.id || answer.Hits[0].Subtitle != "0" {
				t.Errorf("a search gives %v, %v", answer, err)
			}
			if rows, err := backendtest.Fetch(b, backendtest.Staff, c.id); err != nil || len(rows) != 1 || rows[0].Subtitle != "0" {
				t.Errorf("a read gives %v, %v", rows, err)
			}
			for _, id := range []string{c.misspelt, "x\x00", "\xff"} {
				if rows, err := backendtest.Fetch(b, backendtest.Staff, id); err != nil || len(rows) > 0 {
					t.Errorf("%q gives %v, %v", id, rows, err)
				}
			}
		})
	}
}

func TestTheLargestScopeTextAndQuery(t *testing.T) {
	t.Parallel()
	d := dbtest.Postgres(t)
	b := openHelpDesk(t, d, d.URL)
	rows := []backendtest.Row{
		{ID: "plain", Name: "A", Body: strings.Repeat("lorem ipsum\n", 85_000) + "needle in hay"},
		{ID: "accented", Name: "B", Body: strings.Repeat("Résumé — «déjà»\u00a0vu\n", 35_000) + "Néedle  in hay"},
		{ID: "too large", Name: "C", Body: strings.Repeat("x", mapping.MaxRow) + " needle in hay"},
		{ID: "long", Name: "D " + strings.Repeat("ﷺ", 200), Owner: "15-49999", Watchers: []string{"14-00000"}},
	}
	insert(t, d, rows)
	d.Exec(t, "insert into people (id, name, owner, watchers) select n, 'ﷺ', n, array[n] from generate_series(1, 5000) n")
	answer, err := backendtest.Ask(b, backendtest.Staff, "needle in")
	if err != nil || backendtest.Summary(answer) != "plain accented" || !strings.HasSuffix(answer.Hits[1].Snippet, "vu Néedle in hay") || answer.LeftOut.Count != 1 {
		t.Errorf("got %.999v, %v", fmt.Sprint(answer), err)
	}
	if got, err := backendtest.Fetch(b, backendtest.Staff, "accented"); err != nil || len(got) != 1 || got[0].LongText[0].Value != rows[1].Body {
		t.Errorf("the text was not read back whole: %v", err)
	}
	expect(t, b, backendtest.Staff, strings.Repeat("ﷺ", 200), "long")

	expect(t, b, backendtest.WidestScope(), "ﷺﷺ", "long")
}
