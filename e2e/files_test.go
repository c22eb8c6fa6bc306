package e2e

import (
	"fmt"
	"testing"
)

const fileCategory = `
  - name: %q
    allow: "true"
    scope: {field: org_ids, to: caller.orgs}
    fields: {id: id, title: name, subtitle: email, codes: [phone], metadata: [plan]}
    url: https://console.example/users/{id}?mail={email}
    file: %[1]s`

func fileProject(t *testing.T, files map[string]string) (p *project, member string) {
	t.Helper()
	p = newProject(t)
	config := trustIssuer + "rate_limit: 0\ncaller: {orgs: claims.orgs}\ncategories:"
	for name, text := range files {
		p.write(name, text)
		config += fmt.Sprintf(fileCategory, name)
	}
	p.write("dowser.yaml", config)
	return p, p.token(claims{"sub": "u1", "orgs": []string{"007"}})
}

func TestFilesAsPeopleSaveThemGiveOneAnswer(t *testing.T) {
	t.Parallel()
	const row = `{"id": 9007199254740993, "name": "Kühn; Renée", "email": "r+1@fern.example", "phone": "0202 555", "plan": "pro", "org_ids": ["a", "007"]}`
	const hidden = `{"id": 2, "name": "Renée", "org_ids": 7}`
	files := map[string]string{
		"clean.csv": "id,name,email,phone,plan,org_ids\n9007199254740993,Kühn; Renée,r+1@fern.example,0202 555,pro,\"[\"\"a\"\",\"\"007\"\"]\"\n2,Renée,,,,7\n",
		"excel.csv": "\uFEFFUsers, March;;;;;;\r\n;;;;;;\r\n ID ;Name;E-mail;PHONE;Plan;Org IDs;Note\r\n" +
			"9007199254740993;\"Kühn; Renée\";r+1@fern.example;0202 555;pro;007;\"two\r\nlines\"\r\n;;;;;;\r\n2;Renée;;;;7;\r\n",
		"sheets.tsv": "id\tname\temail\tphone\tplan\torg_ids\n9007199254740993\tKühn; Renée\tr+1@fern.example\t0202 555\tpro\t[\"a\",\"007\"]\n2\tRenée\t\t\t\t7",
		"list.json":  "[\n" + row + ",\n" + hidden + "\n]",
		"reply.json": `{"total": 2, "data": [` + row + "," + hidden + "]}",
		"rows.jsonl": "\uFEFF" + row + "\r\n\r\n" + hidden,
	}
	p, member := fileProject(t, files)
	s := p.serve()
	for name := range files {
		for _, q := range []string{"renee", "0202555"} {
			same(t, s.search(member, q, name).Results, []result{{
				ID: "9007199254740993", Type: name, Title: "Kühn; Renée", Subtitle: "r+1@fern.example",
				URL: "https://console.example/users/9007199254740993?mail=r%2B1%40fern.example", Metadata: map[string]any{"plan": "pro"},
			}})
		}
	}
}

func TestABadFileNamesItsLineAndKeepsTheLastGoodOne(t *testing.T) {
	t.Parallel()
	const header = "id,name,email,phone,plan,org_ids\n"
	p, member := fileProject(t, map[string]string{"users.csv": header + "1,Sam,,,,007\n"})
	s := p.serve()

	p.write("users.csv", header+"2,Sam,,,,007\n3,\"Pia,,,,007\n")
	s.await(`users\.csv:3: a cell starts with a quote`)
	awaitRecords(s, member, "sam", "users.csv/1")
	checked := p.run("check")
	same(t, checked.code, 1)
	contains(t, checked.stdout, "users.csv:3", "put quotes around the whole cell")

	p.write("users.csv", header+"2,Sam,,,,007\n")
	awaitRecords(s, member, "sam", "users.csv/2")
}
