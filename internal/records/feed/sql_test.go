package feed

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/backendtest"
	"github.com/dowser-search/dowser/internal/records/mapping"
	"github.com/dowser-search/dowser/internal/runner"
	"github.com/dowser-search/dowser/internal/testenv/dbtest"
)

const (
	never = time.Hour
	often = 50 * time.Millisecond
)

// people makes a table whose rows are stamped when they are written. It returns the SQL for the time now.
func people(t *testing.T, d *dbtest.Database) (now string) {
	t.Helper()
	stamp, now, orgs := "timestamptz", "now()", "jsonb"
	switch d.Kind {
	case "mariadb":
		stamp, orgs = "timestamp null", "json" // whole seconds, so that stamps tie
	case "sqlite":
		stamp, now, orgs = "datetime", "current_timestamp", "text"
	}
	d.Exec(t, fmt.Sprintf(`create table people (id varchar(40), name text, email text, code text, orgs %s,
		gone boolean, updated_at %s default %s)`, orgs, stamp, now))
	return now
}

func sqlCategory(url string, refresh time.Duration, updatedAt string) SQL {
	return SQL{URL: url, Query: "select * from people", Schema: backendtest.PlainSchema(), Refresh: refresh, UpdatedAt: updatedAt, Deleted: "gone"}
}

func insert(t *testing.T, d *dbtest.Database, rows ...backendtest.Row) {
	t.Helper()
	var tuples []string
	var args []any
	for _, row := range rows {
		orgs, _ := json.Marshal(append([]string{}, row.Orgs...))
		tuple := "(?, nullif(?, ''), nullif(?, ''), nullif(?, ''), ?)"
		for _, arg := range []string{row.ID, row.Name, row.Email, row.Code, string(orgs)} {
			if args = append(args, arg); d.Kind == "postgres" {
				tuple = strings.Replace(tuple, "?", fmt.Sprint("$", len(args)), 1)
			}
		}
		tuples = append(tuples, tuple)
	}
	d.Exec(t, "insert into people (id, name, email, code, orgs) values "+strings.Join(tuples, ", "), args...)
}

func named(id, name string, orgs ...string) backendtest.Row {
	return backendtest.Row{ID: id, Name: name, Orgs: orgs}
}

func TestBehaviourOnEachDatabase(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		people(t, d)
		backendtest.Run(t, backendtest.Subject{Plain: true, Folds: true, Close: true, Ordered: true, Open: func(t *testing.T, rows []backendtest.Row) records.Backend {
			t.Helper()
			d.Exec(t, "delete from people")
			insert(t, d, rows...)
			r := newRig(t, sqlCategory(d.URL, never, ""))
			if err := r.once(); err != nil {
				t.Fatal(err)
			}
			return r
		}})
	})
}

func TestPollsBringChangesWithoutAFullRead(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		now := people(t, d)
		insert(t, d, named("1", "Quill Owner", "a"), named("1", "Quill Guest", "b"), named("2", "Pia"), named("3", "Still"), named("4", "Soothsayer"))
		d.Exec(t, `update people set updated_at = '2020-01-01 00:00:00';
			update people set updated_at = '2020-01-02 00:00:00' where id = '2';
			update people set updated_at = '2037-01-01 00:00:00' where id = '4'`)
		r := run(t, sqlCategory(d.URL, never, "updated_at"))

		// One row of a joined id changes, though another row's stamp lies in the future.
		d.Exec(t, "update people set name = 'Quill Admin', updated_at = "+now+" where name = 'Quill Owner'")
		r.awaitFound("admin", "1")
		r.expect("owner", "")
		r.expect("guest", "1")

		// A row changes and keeps its stamp, as two changes in one second do.
		d.Exec(t, "update people set name = 'Quill Chief' where name = 'Quill Admin'")
		r.awaitFound("chief", "1")

		r.takeUpdated()
		d.Exec(t, "update people set gone = true, updated_at = "+now+" where id = '2'")
		r.awaitFound("pia", "")
		if got := r.takeUpdated(); got != "2" {
			t.Errorf("the overlap sent %q, though only 2 had changed", got)
		}
		if n := r.replaces.Load(); n != 1 {
			t.Errorf("%d full reads", n)
		}
	})
}

func TestPollsFollowACounterFromAnEmptyTable(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		d.Exec(t, "create table people (id int, name text, email text, code text, orgs text, gone int, version bigint)")
		r := run(t, sqlCategory(d.URL, never, "version"))
		d.Exec(t, "insert into people (id, name, version) values (1, 'Fastco', 10)")
		r.awaitFound("fastco", "1")
		d.Exec(t, "insert into people (id, name, version) values (2, 'Slowco', 9)") // commits late, inside the overlap
		r.awaitFound("slowco", "2")
	})
}

func TestPollsFollowACounterInATextColumn(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		var rows []string
		for n := range 1000 {
			rows = append(rows, fmt.Sprintf("(%d, 'Someone', '%[1]d')", n))
		}
		d.Exec(t, `create table people (id int, name text, email text, code text, orgs text, gone int, version varchar(20));
			insert into people (id, name, version) values (1000, 'Blank', ''), `+strings.Join(rows, ", "))
		r, p := startPoller(t, sqlCategory(d.URL, never, "version"))
		for id, version := range []string{"1000", "1001", "10000"} {
			pollLater(t, p)
			d.Exec(t, fmt.Sprintf("update people set name = 'Quill%s.', version = '%[1]s' where id = %d", version, id))
			pollLater(t, p)
			r.expect("quill"+version+".", fmt.Sprint(id))
		}
	})
}

func TestStampsThatSortWellAreComparedAsTheyAre(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		for sqlType, value := range map[string]string{"bigint": "999", "decimal(9, 2)": "9.5", "varchar(20)": "'1700000000'", "char(6)": "'000999'"} {
			d.Exec(t, fmt.Sprintf(`drop table if exists people;
				create table people (id int, name text, email text, code text, orgs text, gone int, version %s);
				insert into people (id, name, version) values (1, 'Sam', %s)`, sqlType, value))
			_, p := startPoller(t, sqlCategory(d.URL, never, "version"))
			if order := p.cursors[0].order; order != "q."+p.db.Quote("version") {
				t.Errorf("%s is ordered by %s, which its index cannot serve", sqlType, order)
			}
		}
	})
}

func TestEveryZeroKeepsItsRow(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		cases := map[string][2]string{"decimal(3, 1)": {"0", "0.5"}, "float": {"0", "1"}, "char(8)": {"'0.00'", "'t'"}}
		if d.Kind == "mariadb" {
			cases["bit(1)"], cases["datetime"] = [2]string{"0", "1"}, [2]string{"'0000-00-00'", "'2020-01-01'"}
		}
		for sqlType, values := range cases {
			d.Exec(t, fmt.Sprintf(`drop table if exists people; create table people (id int, name text, email text, code text, orgs text, gone %s);
				insert into people (id, name, gone) values (1, 'Sam', %s), (2, 'Sam', %s)`, sqlType, values[0], values[1]))
			r := newRig(t, sqlCategory(d.URL, never, ""))
			if err := r.once(); err != nil {
				t.Fatal(err)
			}
			if got := r.find(backendtest.Staff, "sam"); got != "1" {
				t.Errorf("%s: got %q, want only the row that holds zero", sqlType, got)
			}
		}
	})
}

// startPoller makes a first load, and leaves the polls to the test.
func startPoller(t *testing.T, c SQL) (*rig, *poller) {
	t.Helper()
	r := newRig(t, c)
	if err := r.once(); err != nil {
		t.Fatal(err)
	}
	return r, r.feed.Polls.(*poller)
}

// pollLater polls as if an overlap had passed.
func pollLater(t *testing.T, p *poller) {
	t.Helper()
	for i := range p.cursors {
		p.cursors[i].taken = p.cursors[i].taken.Add(-overlap)
	}
	if _, err := p.Load(t.Context()); err != nil {
		t.Fatal(err)
	}
}

// crowd adds enough rows with one stamp for the cursor to leave the start of the table.
func crowd(t *testing.T, d *dbtest.Database, stamp string) {
	t.Helper()
	d.Exec(t, "insert into people (id, name, updated_at) values "+strings.Repeat(",(9, 'Extra', "+stamp+")", cursorDepth+1)[1:])
}

func TestTheCursorMovesOn(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		people(t, d)
		insert(t, d, named("1", "Sam"), named("2", "Sam"))
		d.Exec(t, "update people set updated_at = '2020-01-01 00:00:00'")
		r, p := startPoller(t, sqlCategory(d.URL, never, "updated_at"))
		insert(t, d, named("3", "Sam"))
		crowd(t, d, "'2022-01-01 00:00:00'")
		for range 3 {
			pollLater(t, p)
		}
		if !p.idle {
			t.Error("an idle table's rows are still read")
		}
		d.Exec(t, "update people set name = 'Pia', updated_at = '2021-01-01 00:00:00' where id = '1'")
		insert(t, d, named("4", "Sam"))
		pollLater(t, p)
		r.expect("sam", "1 2 3 4") // A stamp from before the cursor is left to the full read.
	})
}

func TestRowsStampedAheadHideNoChange(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		people(t, d)
		crowd(t, d, "'2020-01-01 00:00:00'")
		crowd(t, d, "'2036-01-01 00:00:00'")
		r, p := startPoller(t, sqlCategory(d.URL, never, "updated_at"))
		pollLater(t, p)
		insert(t, d, named("now", "Sam"))
		d.Exec(t, "insert into people (id, name, updated_at) values ('later', 'Sam', '2037-01-01 00:00:00')")
		pollLater(t, p)
		r.expect("sam", "later now")
	})
}

func TestStampsWithNoZoneAreNotTakenForTheFuture(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		stamp := map[string]string{"postgres": "timestamp", "mariadb": "datetime(6)", "sqlite": "text"}[d.Kind]
		local := map[string]string{"postgres": "localtimestamp", "mariadb": "convert_tz(now(6), '+00:00', @@global.time_zone)", "sqlite": "datetime('now', 'localtime')"}[d.Kind]
		d.Exec(t, "create table people (id int, name text, email text, code text, orgs text, gone int, updated_at "+stamp+")")
		r, p := startPoller(t, sqlCategory(d.URL, never, "updated_at"))
		d.Exec(t, "insert into people (id, name, updated_at) values (1, 'Sam', "+local+")")
		crowd(t, d, local)
		for range 3 {
			pollLater(t, p)
		}
		r.expect("sam", "1")
		if p.cursors[0].inFuture {
			t.Error("the present is taken for the future")
		}
	})
}

func TestMoreChangesThanAPollTakesAskForAFullRead(t *testing.T) {
	t.Parallel()
	d := dbtest.Postgres(t)
	people(t, d)
	d.Exec(t, fmt.Sprintf("insert into people (id, gone) select n, true from generate_series(0, %d) n", maxPollRows))
	r, p := startPoller(t, sqlCategory(d.URL, never, "updated_at"))
	if pollLater(t, p); len(p.overrun) > 0 || r.takeUpdated() != "" {
		t.Error("a bulk load from before the start counts as changes")
	}
	d.Exec(t, "update people set updated_at = now()")
	if pollLater(t, p); len(p.overrun) == 0 || r.takeUpdated() != "" {
		t.Error("a bulk update was not left to a full read")
	}
	insert(t, d, named("new", "Sam"))
	pollLater(t, p)
	r.expect("sam", "new")
}

func TestPollsGoOnBesideASlowFullReadAndOutliveIt(t *testing.T) {
	t.Parallel()
	d := dbtest.Postgres(t)
	people(t, d)
	insert(t, d, named("1", "Old"), named("2", "Old"))
	r := run(t, sqlCategory(d.URL, often, "updated_at"))
	reading, resume := make(chan struct{}), make(chan struct{})
	r.onRow.Store(new(sync.OnceFunc(func() {
		close(reading)
		select {
		case <-resume:
		case <-t.Context().Done():
		}
	})))
	<-reading
	before := r.replaces.Load()
	d.Exec(t, "update people set name = 'New', updated_at = now() where id = '2'")
	r.awaitFound("new", "2")
	close(resume)
	r.await("the full read to end", func() bool { return r.replaces.Load() > before })
	r.expect("new", "2")
}

func TestABrokenReadKeepsTheIndexUntilMaxAgeAndHeals(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		open  func(testing.TB) *dbtest.Database
		fault dbtest.Fault
	}{
		"postgres dies": {dbtest.Postgres, dbtest.Die}, "postgres babbles": {dbtest.Postgres, dbtest.Rubbish}, "postgres hangs": {dbtest.Postgres, dbtest.Hang},
		"mariadb dies": {dbtest.MariaDB, dbtest.Die}, "mariadb babbles": {dbtest.MariaDB, dbtest.Rubbish}, "mariadb hangs": {dbtest.MariaDB, dbtest.Hang},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := c.open(t)
			people(t, d)
			for i := range 40 {
				insert(t, d, named(fmt.Sprint(i), strings.Repeat("filler ", 300)))
			}
			insert(t, d, named("last", "Sam"))
			proxy := d.Proxy(t)
			category := sqlCategory(proxy.URL, often, "")
			category.MaxAge = 500 * time.Millisecond
			r := run(t, category)
			r.awaitFound("sam", "last")

			proxy.Break(c.fault, 40_000)
			r.awaitFailure("")
			r.expect("sam", "last")
			r.await("max_age to pass", func() bool { return errors.Is(r.source.Usable(), runner.ErrExpired) })

			d.Exec(t, "update people set name = 'Pia' where id = 'last'")
			proxy.Break(dbtest.Healthy, 0)
			r.awaitFound("pia", "last")
			r.await("the source to be served again", func() bool { return r.source.Usable() == nil })
		})
	}
}

func TestBadRows(t *testing.T) {
	t.Parallel()
	d := dbtest.SQLite(t)
	people(t, d)
	insert(t, d, named("1", "Sam"), named("2", "Sam"+strings.Repeat("m", mapping.MaxField)))
	r := run(t, sqlCategory(d.URL, often, ""))
	r.expect("sam", "1")
	if log := r.log(); !strings.Contains(log, `id \"2\": the column \"name\" is over the limit`) {
		t.Errorf("the row that was left out is not reported:\n%s", log)
	}
	d.Exec(t, "insert into people (id, name) values (null, 'Sam'), ('3', 'Sam'); delete from people where id = '1'")
	r.awaitFound("sam", "3")
	d.Exec(t, "update people set id = null")
	r.awaitFailure(`the column "id" is empty`)
	r.expect("sam", "3")
	d.Exec(t, "alter table people drop column email")
	r.awaitFailure(`there is no column "email"`)
}

func TestRandomWritesEndEqualToTheTable(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		plain := backendtest.Subject{Plain: true, Folds: true, Close: true, Ordered: true}
		random, now := plain.Random(t), people(t, d)
		first := random.Rows(200)
		insert(t, d, first...)
		r := run(t, sqlCategory(d.URL, 300*time.Millisecond, "updated_at"))

		var searching sync.WaitGroup
		done := make(chan struct{})
		searcher := plain.Random(t)
		searching.Go(func() {
			for {
				select {
				case <-done:
					return
				case <-time.After(time.Millisecond):
					if _, err := backendtest.Ask(r, searcher.Scope(), searcher.Query(first)); err != nil {
						t.Error(err)
					}
				}
			}
		})
		rows := slices.Clone(first)
		for _, fresh := range random.Rows(200) {
			rows = writeAtRandom(t, d, random, rows, fresh, now)
			time.Sleep(10 * time.Millisecond) // spreads the writes over several polls and full reads
		}
		settled := r.replaces.Load() + 2
		r.await("a full read that began after the last write", func() bool { return r.replaces.Load() >= settled })
		close(done)
		searching.Wait()
		plain.Compare(t, random, r, rows, 300)
		if size := r.source.Status().Size; size != len(rows) {
			t.Errorf("%d rows were read, want %d", size, len(rows))
		}
	})
}

// writeAtRandom inserts, deletes, moves or rewrites the rows of fresh's id, in the database and in rows alike.
func writeAtRandom(t *testing.T, d *dbtest.Database, random *backendtest.Random, rows []backendtest.Row, fresh backendtest.Row, now string) []backendtest.Row {
	t.Helper()
	where := fmt.Sprintf(" where id = '%s'", fresh.ID)
	hasID := func(row backendtest.Row) bool { return row.ID == fresh.ID }
	edit := func(set string, change func(*backendtest.Row)) []backendtest.Row {
		d.Exec(t, "update people set "+set+", updated_at = "+now+where)
		for i := range rows {
			if hasID(rows[i]) {
				change(&rows[i])
			}
		}
		return rows
	}
	switch random.IntN(6) {
	case 0:
		d.Exec(t, "delete from people"+where)
		return slices.DeleteFunc(rows, hasID)
	case 1:
		return slices.DeleteFunc(edit("gone = true", func(*backendtest.Row) {}), hasID)
	case 2:
		orgs, _ := json.Marshal(append([]string{}, fresh.Orgs...))
		return edit(fmt.Sprintf("orgs = '%s'", orgs), func(row *backendtest.Row) { row.Orgs = fresh.Orgs })
	case 3:
		return edit("name = coalesce(email, name), email = null", func(row *backendtest.Row) {
			row.Name, row.Email = cmp.Or(row.Email, row.Name), ""
		})
	default:
		insert(t, d, fresh)
		return append(rows, fresh)
	}
}
