package datafile_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/datafile"
	"github.com/dowser-search/dowser/internal/records/mapping"
	"github.com/dowser-search/dowser/internal/tabular"
)

var mapper = mapping.New(mapping.Schema{ID: "id", Title: "name", Search: []string{"name"}, Scope: []string{"org_ids"}})

// reload spells each record as id|title|scope, with a space between records.
func reload(file io.Reader, name string, last *datafile.Summary) (string, datafile.Summary, error) {
	format, err := datafile.FormatOf(name)
	if err != nil {
		return "", datafile.Summary{}, err
	}
	var rows []string
	summary, err := datafile.Read(file, name, format, mapper, last, func(r *records.Record) bool {
		var orgs []string
		for _, facet := range r.Facets {
			orgs = append(orgs, facet.Value)
		}
		rows = append(rows, r.ID+"|"+r.Title+"|"+strings.Join(orgs, "+"))
		return true
	})
	return strings.Join(rows, " "), summary, err
}

func read(file io.Reader, name string) (string, datafile.Summary, error) {
	return reload(file, name, datafile.Inherited())
}

func utf16(text string, bom unicode.BOMPolicy) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, bom).NewEncoder().String(text)
	return encoded
}

const (
	header = "id,name,org_ids\n"
	clean  = header + "007,Renée,a\n2,Sam,\n"
	both   = "007|Renée|a 2|Sam|"
	first  = `{"id": "007", "name": "Ren\u00e9e", "org_ids": ["a"]}`
	second = `{"id": 2, "name": "Sam"}`
)

// A case's name ends in the file's extension.
var good = []struct{ name, text, want string }{
	{"clean.csv", clean, both},
	{"upper case.CSV", clean, both},
	{"byte-order mark.csv", "\uFEFF" + clean, both},
	{"UTF-16.tsv", utf16(strings.ReplaceAll(clean, ",", "\t"), unicode.UseBOM), both},
	{"semicolons.csv", strings.ReplaceAll(clean, ",", ";"), both},
	{"tabs.csv", strings.ReplaceAll(clean, ",", "\t"), both},
	{"bars.csv", strings.ReplaceAll(clean, ",", "|"), both},
	{"commas.tsv", clean, both},
	{"CRLF.csv", strings.ReplaceAll(clean, "\n", "\r\n"), both},
	{"CR.csv", strings.ReplaceAll(clean, "\n", "\r"), both},
	{"CR CRLF.csv", strings.ReplaceAll(clean, "\n", "\r\r\n"), both},
	{"no last line break.csv", strings.TrimSpace(clean), both},
	{"end-of-file mark.csv", clean + "\x1a", both},
	{"empty rows.csv", "\n,,\n" + header + "\n,,\n007,Renée,a\n  \n2,Sam,\n,,\n", both},
	{"title.csv", "sep=,\n\"Users, March\",,\nExported by: name\n# a \" comment\n\n" + clean, both},
	{"headers.csv", " ID ,NAME,\"Org\nIDs\"\n007,Renée,a\n2,Sam,\n", both},
	{"other order and columns.csv", ",org_ids,x,x,name,id\n0,a,,,Renée,007\n1,,,,Sam,2\n", both},
	{"padding.csv", "id, name, org_ids\n007 , \"Renée\", a\u00a0\n2, Sam, \n", both},
	{"trailing separators.csv", header + "007,Renée,a,\n2,Sam,,\n", both},
	{"joined files.csv", header + "007,Renée,a\n\uFEFF" + header + "2,Sam,\n", both},
	{"guarded digits.csv", header + "=\"007\",Renée,\"=\"\"a\"\"\"\n2,Sam,\n", both},
	{"header alone.csv", header, ""},
	{"quotes.csv", header + "1,\"Lee, \"\"Bob\"\"\r\nJr\",a\n2,Rob \"Bob\" 6\" Lee,b\n", "1|Lee, \"Bob\"\nJr|a 2|Rob \"Bob\" 6\" Lee|b"},
	{"lists.csv", header + `1,[1],"[""a"", 7, ""x|y""]"` + "\n2,Sam,[]\n3,Pia,[4]", "1|[1]|7+a+x|y 2|Sam| 3|Pia|4"},
	{"nothing quoted.tsv", "id\tname\torg_ids\n\n1\t\"Bob\" Lee\t[\"a\"]\r\n2\tSam\t\n", `1|"Bob" Lee|a 2|Sam|`},
	{"space after a quote.csv", header + "007,\"Renée\" ,a\n2,Sam,\n", both},
	{"commas in cells.csv", "id;name;org_ids\n1;Lee, Bob, Jr, III;a\n", "1|Lee, Bob, Jr, III|a"},

	{"list.json", "[" + first + ",\r\n" + second + "]\n", both},
	{"byte-order mark.json", "\uFEFF[" + first + "," + second + "]", both},
	{"UTF-16.json", utf16("["+first+","+second+"]", unicode.UseBOM), both},
	{"wrapped.json", `{"meta": {"id": 1}, "tags": ["x"], "users": [` + first + "," + second + `], "errors": []}`, both},
	{"lines.json", first + "\n" + second, both},
	{"one row.json", first, "007|Renée|a"},
	{"none.json", "[]", ""},
	{"none wrapped.json", `{"data": []}`, ""},
	{"lines.jsonl", "\n" + first + "\r\n\r\n" + second + "\r\n", both},
	{"list.ndjson", "[" + first + "," + second + "]", both},
	{"keys.jsonl", `{"ID": 18446744073709551617, " Name": "Sam", "orgIds": 1.0}`, "18446744073709551617|Sam|1"},
	{"indented.jsonl", "{\n\"id\": 1, \"name\": \"Sam\", \"org_ids\": 7, \"boss\":\n" + first + "\n}\n", "1|Sam|7"},
	{"joined files.jsonl", first + "\n\uFEFF" + second, both},
	{"none.jsonl", "[]\n", ""},
}

var bad = []struct{ name, text, want string }{
	{"f.xlsx", "", ": a data file ends in .csv"},
	{"f.csv", "\n", ":1: the file is empty"},
	{"f.csv", "Users\nid,nmae,org_ids\n", `:2: there is no column "name"; the columns are ["id" "nmae" "org_ids"]`},
	{"f.csv", "id,name,org_ids,name\n", `:1: both "name" and "name"`},
	{"f.csv", "id,Name,NAME,org_ids\n", `:1: both "Name" and "NAME"`},
	{"f.csv", utf16(clean, unicode.IgnoreBOM), ":1: this is not UTF-8 text"},
	{"f.csv", "PK\x03\x04\x14\x00\x06\x00", ":1: this is not UTF-8 text"},
	{"f.csv", clean + "3,\"Pia,a\n4,\"Bo\",b\n", ":4: a cell starts with a quote"},
	{"f.csv", clean + "3,6\" Pia,\"a\n4,Bo,b\n", ":4: a cell starts with a quote"},
	{"f.csv", clean + "3,\"Pia,a\n" + strings.Repeat("4,Bo,b\n", 200_000), ":4: a cell starts with a quote"},
	{"f.csv", clean + "3,\"Pia,a\n4,Bo,6\"\n", ":4: a cell starts with a quote"},
	{"f.csv", header + "1,Lee, Bob,\n2,Lee, Al,\n3,Sam,a\n", ":4: most rows end with an empty cell"},
	{"f.csv", header + "1,Lee, Bob,\n2,Lee, Al,a\n", ":3: most rows end with an empty cell"},
	{"f.csv", clean + "id,org_ids,name\n3,a,b\n", ":4: the header is repeated with its columns in another order"},
	{"f.csv", header + ",Sam,a\n3,Pia\n", ": every row is bad (2 in all), starting with f.csv:2: "},
	{"f.json", `[{"name": "Sam"}]`, ": every row is bad"},
	{"f.jsonl", "<html>\n", ": every row is bad"},
	{"f.tsv", "id\tname\torg_ids\n3\t\"Pia\ta\n4\t\"Bo\"\tb\n", ":2: a cell starts with a quote"},

	{"f.json", " ", ":1: the file is empty"},
	{"f.jsonl", "\n", ":1: the file is empty"},
	{"f.json", `{"data": {"users": [` + first + `]}, "errors": []}`, ":1: the object has neither"},
	{"f.json", `{"columns": ["id", "name"], "data": [[1, "Sam"]]}`, ":1: the object has neither"},
	{"f.json", "[\n" + first + ",\n" + second, ":3: the file ends in the middle"},
	{"f.json", "[\n" + first + "\n" + second + "]", ":3: this is not valid JSON"},
	{"f.json", utf16("["+first+"]", unicode.IgnoreBOM), ":1: this is not UTF-8 text"},
	{"f.json", `{"users": [` + first + "],\n" + `"orgs": [` + second + "]}", `:2: both "users" and "orgs" hold rows`},
	{"f.json", `{"1": ` + first + "}", `:1: the object has neither the column "id" nor a list of rows`},
	{"f.json", "[" + second + "]", `:1: no row has the column "org_ids"`},
	{"f.jsonl", first + "\n" + `{"id": 3, "name": "Pi`, ":2: the file ends in the middle"},
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, c := range good {
		for _, file := range []io.Reader{strings.NewReader(c.text), iotest.OneByteReader(strings.NewReader(c.text))} {
			if got, summary, err := read(file, c.name); err != nil || got != c.want || summary.Bad.Count > 0 {
				t.Errorf("%s: got %q, %+v, %v; want %q", c.name, got, summary, err, c.want)
			}
		}
	}
}

func TestErrorsNameTheLineAndTheCause(t *testing.T) {
	for _, c := range bad {
		if _, _, err := read(strings.NewReader(c.text), c.name); !strings.HasPrefix(fmt.Sprint(err), c.name+c.want) {
			t.Errorf("%.80q:\n got %v\nwant %s", c.text, err, c.name+c.want)
		}
	}
}

func TestAFailedReadIsNoEndOfFile(t *testing.T) {
	broken := errors.New("broken disk")
	for name, text := range map[string]string{"f.csv": header + strings.Repeat("1,Sam,a\n", 20_000), "f.jsonl": strings.Repeat(first+"\n", 5000)} {
		if _, _, err := read(io.MultiReader(strings.NewReader(text), iotest.ErrReader(broken)), name); !errors.Is(err, broken) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestColumns(t *testing.T) {
	for _, c := range good {
		format, _ := datafile.FormatOf(c.name)
		columns, err := datafile.Columns(strings.NewReader(c.text), c.name, format, func(name string) bool { return slices.Contains(mapper.Columns, name) })
		if err == nil {
			_, err = tabular.Require(mapper.Columns, columns)
		}
		if err != nil && c.want != "" {
			t.Errorf("%s: %v", c.name, err)
		}
	}
}

var generated = map[datafile.Format]func(rows int) string{
	datafile.CSV: func(rows int) string {
		return header + strings.Repeat(`1234567,Renée Kühn,"[""org-17"",""org-204""]"`+"\n", rows)
	},
	datafile.JSONLines: func(rows int) string {
		return strings.Repeat(`{"id":1234567,"name":"Renée Kühn","email":"renee@fern.example","org_ids":["org-17","org-204"]}`+"\n", rows)
	},
}

func discard(tb testing.TB, text string, format datafile.Format) {
	tb.Helper()
	if _, err := datafile.Read(strings.NewReader(text), "f", format, mapper, datafile.Inherited(), func(*records.Record) bool { return true }); err != nil {
		tb.Fatal(err)
	}
}

func TestARowCostsAboutOneAllocation(t *testing.T) {
	const rows = 10_000
	for format, generate := range generated {
		text := generate(rows)
		if n := testing.AllocsPerRun(1, func() { discard(t, text, format) }) / rows; n > 1.5 {
			t.Errorf("format %d: %.1f allocations a row", format, n)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for name, format := range map[string]datafile.Format{"csv": datafile.CSV, "jsonl": datafile.JSONLines} {
		b.Run(name, func(b *testing.B) {
			text := generated[format](100_000)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				discard(b, text, format)
			}
		})
	}
}

func FuzzCSV(f *testing.F)       { fuzz(f, "f.csv") }
func FuzzJSON(f *testing.F)      { fuzz(f, "f.json") }
func FuzzJSONLines(f *testing.F) { fuzz(f, "f.jsonl") }

// fuzz checks that any bytes give text, or else an error on a line that the file has.
func fuzz(f *testing.F, name string) {
	f.Helper()
	for _, c := range slices.Concat(good, bad) {
		if len(c.text) < 1000 {
			f.Add(c.text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, _, err := read(strings.NewReader(text), name)
		if !utf8.ValidString(got) {
			t.Errorf("read %q", got)
		}
		lines := 1 + strings.Count(text, "\n") + strings.Count(text, "\r")
		if placed, ok := errors.AsType[*datafile.Error](err); err != nil && (!ok || placed.Line < 1 && !errors.Is(err, mapping.ErrNoGoodRow) || placed.Line > lines) {
			t.Errorf("got %v", err)
		}
		format, _ := datafile.FormatOf(name)
		_, _ = datafile.Columns(strings.NewReader(text), name, format, func(string) bool { return false })
	})
}
