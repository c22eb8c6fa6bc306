package e2e

import (
	"strings"
	"testing"

	"github.com/dowser-search/dowser/internal/testenv/dbtest"
)

// editDraft makes the edits that a person would, each of which must find its place.
func editDraft(p *project, oldAndNew ...string) {
	p.t.Helper()
	text := p.read("dowser.yaml")
	for i := 0; i < len(oldAndNew); i += 2 {
		contains(p.t, text, oldAndNew[i])
		text = strings.ReplaceAll(text, oldAndNew[i], oldAndNew[i+1])
	}
	p.write("dowser.yaml", text)
}

func TestFromADatabaseURLToAScopedResult(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		d.Exec(t, `create table organizations (id int, name text);
			create table users (id int, first_name text, last_name text, email text, password_hash text, updated_at timestamp null, deleted_at timestamp null);
			create table memberships (user_id int, organization_id int, deleted_at date);
			insert into organizations values (1, 'Fern'), (2, 'Tern');
			insert into users (id, first_name, last_name) values (1, 'Sam', 'Fern'), (2, 'Sam', 'Tern');
			insert into memberships values (1, 1, null), (2, 2, null), (1, 2, '2024-01-01'), (2, 1, '2024-01-01')`)
		p := newProject(t)
		p.setenv("DATABASE_URL", d.URL)
		p.output("init", d.URL, "--issuer", p.issuer.URL, "--audience", audience)
		lacks(t, p.read("dowser.yaml"), "password_hash")
		p.output("check")
		anybody := p.token(claims{"sub": "1", "org_ids": []int{1, 2}, "platform_staff": true})
		same(t, p.serve().search(anybody, "fern", ""), answer{})

		editDraft(p, `allow: "false"`, `allow: "true"`, "  orgs: claims.org_ids", "  #",
			"  # orgs: lookup", "  orgs: lookup", "  # lookup:", "  lookup:", "  #   ", "    ")
		p.output("check")
		s := p.serve()
		same(t, ids(s.search(p.token(claims{"sub": "1"}), "ern", "").Results), []string{"organizations/1", "users/1"})
		same(t, len(s.search(p.token(claims{"sub": "1f3a"}), "ern", "").Results), 0)
	})
}

func TestInitKeepsAPasswordOutOfTheFile(t *testing.T) {
	t.Parallel()
	d := dbtest.Postgres(t)
	d.Exec(t, `create table "user" (id int, "displayName" text); insert into "user" values (1, 'Sam')`)
	for _, url := range []string{strings.Replace(d.URL, "postgres@", "postgres:a@hunter2@", 1), d.URL + "&password=hunter2"} {
		p := newProject(t)
		p.setenv("DATABASE_URL", url)
		printed := p.output("init", "--issuer", p.issuer.URL)
		contains(t, printed, "export DATABASE_URL")
		lacks(t, printed+p.read("dowser.yaml"), "hunter2")
		contains(t, p.output("check"), "user: 1 row")
	}
}

func TestInitFromFilesAndDocs(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("docs/refunds.md", "# Refunds\n\nThey take five days.\n")
	p.write("data/Our Users.csv", "Export, March\r\n\r\nID;Full Name;Org ID;Note ${x}\r\n1;Sam;a;\r\n2;Sam;b;\r\n")
	p.write("data/vouchers.json", `{"total": 1, "data": [{"code": "SAM-1", "value": 5}]}`)
	p.output("init", "docs", "data/Our Users.csv", "data/vouchers.json", "--issuer", p.issuer.URL)
	p.output("check")
	contains(t, p.output("docs", "refunds"), "five days")

	editDraft(p, `allow: "false"`, `allow: "true"`)
	found := decode[answer](t, p.output("search", "--json", "--claims", `{"sub": "u1", "org_ids": ["a"]}`, "sam"))
	same(t, ids(found.Results), []string{"our_users/1"}) // vouchers have no organization, and stay hidden

	edited := p.read("dowser.yaml")
	again := p.run("init", "docs")
	same(t, again.code, 1)
	contains(t, again.stderr, "exists already")
	same(t, p.read("dowser.yaml"), edited)
}

func TestInitWritesPathsFromTheConfigsFolder(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("docs/refunds.md", "# Refunds\n\nThey take five days.\n")
	p.write("deploy/.keep", "")
	p.output("init", "docs", "--config", "deploy/search.yaml")
	contains(t, p.output("docs", "--config", "deploy/search.yaml", "refunds"), "five days")
}
