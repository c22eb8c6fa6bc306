package e2e

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/dowser-search/dowser/internal/testenv"
	"github.com/dowser-search/dowser/internal/testenv/dbtest"
)

func TestAnotherUsersSQLiteFileGetsNoFilesBesideIt(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		testenv.Missing(t, "root", "only root can run Dowser as another user than the file's owner")
	}
	for name, mode := range map[string]os.FileMode{"a shared folder": 0o777, "a read-only folder": 0o755} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d, p := dbtest.SQLite(t), newProject(t)
			d.Exec(t, "create table people (id int, name text); insert into people values (1, 'Sam')")
			must(t, d.DB.Close())
			path := d.URL[len("sqlite:"):]
			p.write("dowser.yaml", trustIssuer+`categories:
  - {name: people, allow: "true", scope: none, fields: {id: id, title: name}, sql: {url: "`+d.URL+`", query: "select * from people"}}`)
			for _, folder := range []string{p.dir, filepath.Dir(p.dir)} {
				must(t, os.Chmod(folder, 0o755))
			}
			must(t, os.Chmod(filepath.Dir(path), mode))

			check := p.command("check")
			program, err := os.ReadFile(check.Path) // The other user may not enter its folder.
			must(t, err)
			check.Path = p.path("dowser")
			syscall.ForkLock.RLock() // A process that started now would keep the copy open for writing.
			err = os.WriteFile(check.Path, program, 0o755)
			syscall.ForkLock.RUnlock()
			must(t, err)
			testenv.Confine(check)
			contains(t, startProcess(t, check).wait().stdout, "people: 1 row")
			beside, err := filepath.Glob(path + "-*")
			must(t, err)
			same(t, beside, nil)
		})
	}
}
