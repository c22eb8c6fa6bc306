//go:build linux

package sqldb_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"modernc.org/sqlite"

	"github.com/dowser-search/dowser/internal/sqldb"
	"github.com/dowser-search/dowser/internal/tabular"
	"github.com/dowser-search/dowser/internal/testenv"
)

// The kind of lock is fixed by the first one that a process takes, and here the tests' own connections come first.
func init() { _, _ = sqlite.OFDLocking(true) }

// write runs statements as an application that connects for each request.
func write(t *testing.T, path, statements string) {
	t.Helper()
	db, err := sql.Open("sqlite", path+"?_pragma=journal_mode(wal)&_pragma=busy_timeout(30000)")
	if err == nil {
		_, err = db.ExecContext(t.Context(), statements)
		_ = db.Close()
	}
	if err != nil {
		t.Error(err)
	}
}

func TestAGuestNeverReadsTornData(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		testenv.Missing(t, "root", "only root can give a file to another user")
	}
	for name, c := range map[string]struct{ meanwhile, wantErr string }{
		"a write":      {"update t set version = 2", ""},
		"a checkpoint": {"update t set version = 2; pragma wal_checkpoint", "rewrote the file"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "app.db")
			write(t, path, `create table t as with recursive n(i) as (select 1 union all select i + 1 from n limit 2000)
				select 1 as version, hex(randomblob(100)) as filler from n`)
			if err := testenv.HandOver(path); err != nil {
				t.Fatal(err)
			}
			db, rows := open(t, "sqlite:"+path), 0
			_, err := db.Scan(t.Context(), sqldb.Statement{SQL: "select version from t"}, func(row []tabular.Value) bool {
				if rows++; rows == 1 {
					write(t, path, c.meanwhile)
				}
				if row[0].Text != "1" {
					t.Errorf("row %d is of a later version", rows)
				}
				return !t.Failed()
			})
			if c.wantErr == "" && (err != nil || rows != 2000) || c.wantErr != "" && (err == nil || !strings.Contains(err.Error(), c.wantErr)) {
				t.Errorf("%d rows, %v", rows, err)
			}
			next, err := db.All(t.Context(), sqldb.Statement{SQL: "select min(version) from t"})
			if err != nil || next[0][0].Text != "2" {
				t.Errorf("the next read gives %v, %v", next, err)
			}
		})
	}
}
