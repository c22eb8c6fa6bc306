package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/dowser-search/dowser/internal/testenv/dbtest"
)

// polled is a server of one table, whose changes can only come by polls.
type polled struct {
	*server
	project *project
	token   string
}

func servePolled(t *testing.T, url, sql string) *polled {
	t.Helper()
	p := newProject(t)
	p.setenv("DATABASE_URL", url)
	p.write("dowser.yaml", trustIssuer+withAdmin+`rate_limit: 0
categories: [{name: users, allow: "true", scope: none, fields: {id: id, title: name}, sql: {url: "${DATABASE_URL}", `+sql+"}}]")
	return &polled{p.serve(), p, p.token(claims{"sub": "u1"})}
}

const pollOnly = `query: "select * from users", updated_at: stamp, refresh: 1h`

func (s *polled) awaitFound(q string, want ...string) {
	s.t.Helper()
	eventually(s.t, fmt.Sprint(q, " finds ", want), func() bool {
		return fmt.Sprint(ids(s.searchREST(s.token, q, "").Results)) == fmt.Sprint(want)
	})
}

// fillUsers makes a table of more rows than a poll reads back, stamped from first upwards.
func fillUsers(t *testing.T, d *dbtest.Database, first int) {
	t.Helper()
	var rows []string
	for i := range 1000 {
		rows = append(rows, fmt.Sprintf("(%d, 'Someone', %d)", i, first+i))
	}
	d.Exec(t, "create table users (id int, name text, stamp bigint); insert into users values "+strings.Join(rows, ", "))
}

func TestPollsOutliveAStampInOtherUnits(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		fillUsers(t, d, 1_700_000_000)
		d.Exec(t, "update users set stamp = stamp * 1000 where id = 500")
		s := servePolled(t, d.URL, pollOnly)
		d.Exec(t, "update users set name = 'Quill', stamp = 1800000000 where id = 1")
		s.awaitFound("quill", "users/1")
	})
}

func TestPollsFollowACounterThatGoesBack(t *testing.T) {
	t.Parallel()
	d := dbtest.Postgres(t)
	fillUsers(t, d, 50_000)
	s := servePolled(t, d.URL, pollOnly)
	d.Exec(t, "update users set stamp = id; update users set name = 'Quill', stamp = 1000 where id = 1")
	s.awaitFound("quill", "users/1")
}

func TestPollsOutliveAMigrationOfTheirColumn(t *testing.T) {
	t.Parallel()
	d := dbtest.Postgres(t)
	fillUsers(t, d, 1_700_000_000)
	s := servePolled(t, d.URL, pollOnly)

	d.Exec(t, "alter table users rename column stamp to changed")
	eventually(t, "the polls are told to fail", func() bool { return s.isFailing("users/changes") })
	contains(t, s.statusOf("users/changes").text, "stamp")
	same(t, s.isWell("users"), true)
	contains(t, s.project.run("check").stdout, "FAILED       users/changes")

	d.Exec(t, `alter table users alter column changed type timestamptz using to_timestamp(changed);
		alter table users rename column changed to stamp;
		update users set name = 'Quill', stamp = now() where id = 1`)
	s.awaitFound("quill", "users/1")
	eventually(t, "the polls are told to work", func() bool { return s.isWell("users/changes") })
}

func TestRowsStampedAheadCauseNoFullReads(t *testing.T) {
	t.Parallel()
	d := dbtest.Postgres(t)
	d.Exec(t, `create table users as select n as id, 'Someone' as name, now() + interval '9 hours' as stamp from generate_series(1, 60000) n;
		create index on users (stamp)`)
	s := servePolled(t, d.URL, pollOnly)
	loaded := s.gauge("loaded_timestamp_seconds", "users")
	// Each change is seen only after some more polls have had their chance to ask for a full read.
	for id, stamp := range []string{"now()", "now() + interval '9 hours'", "now()", "now()"} {
		name := fmt.Sprint("quill", id)
		d.Exec(t, fmt.Sprintf("update users set name = '%s', stamp = %s where id = %d", name, stamp, id+1))
		s.awaitFound(name, fmt.Sprint("users/", id+1))
	}
	same(t, s.gauge("loaded_timestamp_seconds", "users"), loaded)
}

func TestCheckSaysThatPollsCannotSeeAFilteredRow(t *testing.T) {
	t.Parallel()
	d := dbtest.Postgres(t)
	d.Exec(t, "create table users as select 1 as id, 'Quill' as name, true as active, now() as stamp")
	s := servePolled(t, d.URL, `query: "select * from users where active", updated_at: stamp`)
	contains(t, s.project.output("check"), "warning      users", "next full read", "`deleted`")
	contains(t, s.statusOf("users").text, "warning", "within 3")

	// The mend that it names works.
	s = servePolled(t, d.URL, `query: "select *, not active as gone from users", updated_at: stamp, deleted: gone, refresh: 1h`)
	same(t, s.isWell("users"), true)
	d.Exec(t, "update users set active = false, stamp = now()")
	s.awaitFound("quill")
}

func TestCheckWarnsOfAQueryWithNoRows(t *testing.T) {
	t.Parallel()
	d := dbtest.Postgres(t)
	d.Exec(t, `create table users as select 1 as id, 'Quill' as name; alter table users enable row level security;
		create role shut_out login; grant select on users to shut_out`)
	s := servePolled(t, d.As("shut_out"), `query: "select * from users"`)
	contains(t, s.project.output("check"), "warning      users: 0 rows", `row-level security on the table users applies to the role "shut_out"`)
	contains(t, s.statusOf("users").text, "warning", "row-level security")

	d.Exec(t, "truncate users")
	s.project.setenv("DATABASE_URL", d.URL)
	contains(t, s.project.output("check"), "warning      users: 0 rows", "truncated")
}

func TestASilentQueryHoldsNothingUp(t *testing.T) {
	t.Parallel()
	d := dbtest.Postgres(t)
	d.Exec(t, "create table nap as select 3600 as seconds")
	p := newProject(t)
	p.setenv("DATABASE_URL", d.URL)
	p.write("users.csv", "id,name\n1,Sam\n")
	p.write("dowser.yaml", trustIssuer+withAdmin+`categories:
  - {name: users, allow: "true", scope: none, fields: {id: id, title: name}, file: users.csv}
  - {name: slow, allow: "true", scope: none, fields: {id: id, title: name},
     sql: {url: "${DATABASE_URL}", query: "select 1 as id, 'Sam' as name from nap, pg_sleep(seconds)"}}`)
	s, token := p.startServing(), p.token(claims{"sub": "u1"})
	eventually(t, "the query sleeps", func() bool {
		var sleeping int
		must(t, d.DB.QueryRow("select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'").Scan(&sleeping))
		return sleeping > 0
	})
	d.Exec(t, "update nap set seconds = 0")

	s.await(`"msg":"source failed","source":"slow","error":"the source sent nothing for ` + (20 * time.Second).String())
	same(t, s.get("/readyz", "").status, http.StatusOK)
	eventually(t, "a later try loads", func() bool { return len(s.searchREST(token, "sam", "").Results) == 2 })
}
