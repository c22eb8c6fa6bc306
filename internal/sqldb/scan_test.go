package sqldb_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dowser-search/dowser/internal/sqldb"
	"github.com/dowser-search/dowser/internal/tabular"
	"github.com/dowser-search/dowser/internal/testenv/dbtest"
)

// endless keeps a database busy for longer than any test waits.
var endless = map[string]string{
	"postgres": "select pg_sleep(600)",
	"mariadb":  "select benchmark(1e12, md5('sleep'))",
	"sqlite":   "with recursive n(i) as (select 1 union all select i + 1 from n) select count(*) from n",
}

var quick = sqldb.Statement{SQL: "select 1"}

func withSize(address, size string) string {
	if strings.Contains(address, "?") {
		return address + "&pool_max_conns=" + size
	}
	return address + "?pool_max_conns=" + size
}

func TestAStatementEndsWithItsCaller(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		db := open(t, withSize(d.URL, "1"))
		ctx, leave := context.WithCancel(t.Context())
		var asking sync.WaitGroup
		asking.Go(func() {
			if _, err := db.All(ctx, sqldb.Statement{SQL: endless[d.Kind]}); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
		})
		if d.Kind == "sqlite" {
			time.Sleep(100 * time.Millisecond)
		} else {
			d.AwaitSleepers(t, 1)
		}
		leave()
		asking.Wait()
		if _, err := db.All(t.Context(), quick); err != nil { // It needs the only connection.
			t.Errorf("the next statement: %v", err)
		}
		if d.Kind != "sqlite" {
			d.AwaitSleepers(t, 0)
		}
	})
}

func TestAnAdministratorsTimeoutIsNeverLengthened(t *testing.T) {
	t.Parallel()
	for address, sql := range map[string]string{
		dbtest.Postgres(t).URL + "&statement_timeout=500": endless["postgres"],
		dbtest.MariaDB(t).URL + "?max_statement_time=0.5": "select sleep(600)",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		if _, err := open(t, address).All(ctx, sqldb.Statement{SQL: sql}); err == nil || ctx.Err() != nil {
			t.Errorf("%s: %v", sql, err)
		}
		cancel()
	}
}

func TestASubjectWaitsOnlyForItself(t *testing.T) {
	t.Parallel()
	d := dbtest.Postgres(t)
	db := open(t, d.URL)
	as := func(subject, source, sql string, timeout time.Duration) error {
		ctx, cancel := context.WithTimeout(t.Context(), timeout)
		defer cancel()
		_, err := db.All(ctx, sqldb.Statement{SQL: sql, Caller: sqldb.Caller{Subject: subject, Source: source}})
		return err
	}
	for range 20 {
		go func() { _ = as("noisy", "slow", endless[d.Kind], time.Hour) }()
	}
	d.AwaitSleepers(t, 1)
	if err := errors.Join(as("quiet", "slow", quick.SQL, time.Minute), as("noisy", "other", quick.SQL, time.Minute)); err != nil {
		t.Error(err)
	}
	if err := as("noisy", "slow", quick.SQL, 200*time.Millisecond); !errors.Is(err, sqldb.ErrBusy) {
		t.Errorf("behind its own statements: %v", err)
	}
	go func() { _ = as("noisy", "other", endless[d.Kind], time.Hour) }()
	d.AwaitSleepers(t, 2)
	if err := as("noisy", "third", quick.SQL, 200*time.Millisecond); !errors.Is(err, sqldb.ErrBusy) {
		t.Errorf("past its share: %v", err)
	}
	if err := as("quiet", "slow", endless[d.Kind], 200*time.Millisecond); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a statement that is slow by itself: %v", err)
	}
}

func TestFullReadsLeaveRoomForPolls(t *testing.T) {
	t.Parallel()
	for size, want := range map[string]int{"1": 1, "3": 1, "10": 4, "20": 8} {
		db := open(t, "sqlite:unused.db?pool_max_conns="+size)
		reserve := func(kind sqldb.Work) bool {
			ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
			defer cancel()
			_, err := db.Reserve(ctx, kind)
			return err == nil
		}
		reads := 0
		for reserve(sqldb.FullRead) {
			reads++
		}
		if reads != want || !reserve(sqldb.Poll) {
			t.Errorf("a pool of %s has %d full reads, want %d and a poll", size, reads, want)
		}
	}
}

func TestAPanicInVisitReachesTheCaller(t *testing.T) {
	t.Parallel()
	db := open(t, withSize(dbtest.SQLite(t).URL, "1"))
	defer func() {
		cause := recover()
		if _, err := db.All(t.Context(), quick); cause == nil || err != nil {
			t.Errorf("recovered %v, and then %v", cause, err)
		}
	}()
	_, _ = db.Scan(t.Context(), quick, func([]tabular.Value) bool { panic("in visit") })
}
