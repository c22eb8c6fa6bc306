package datafile_test

import (
	"encoding/csv"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dowser-search/dowser/internal/records/datafile"
	"github.com/dowser-search/dowser/internal/records/mapping"
)

// Each bad row is tried before, between and after two good ones.
func TestABadRowCostsThatRow(t *testing.T) {
	long := strings.Repeat("x", 2*mapping.MaxRow)
	for _, c := range []struct{ name, row, want string }{
		{"f.csv", "3,Ren\xe9e,a", "this is not UTF-8 text"},
		{"f.csv", "3,Pia\x00,a", "as it holds a NUL byte"},
		{"f.csv", "3,Pia", "the row ends after cell 2"},
		{"f.csv", "3,Lee, Bob,a", "the row has 4 cells"},
		{"f.csv", "3,Lee, Bob,", "the row has 4 cells"},
		{"f.csv", `3,"Bob" Lee,a`, "a cell goes on after its closing quote"},
		{"f.csv", ",Pia,a", `the column "id" is empty`},
		{"f.csv", "1.23457E+18,Pia,a", "a number that a spreadsheet has rounded"},
		{"f.csv", "3,Pia,a;b", "could be one id or several"},
		{"f.csv", `3,Pia,"{a,b}"`, "could be one id or several"},
		{"f.csv", "3,Pia,['a']", "could be one id or several"},
		{"f.csv", "3," + long[:mapping.MaxField+1] + ",a", `the column "name" is over the limit`},
		{"f.csv", "3," + long + ",a", "the row is over the limit"},
		{"f.csv", `3,"` + strings.Repeat("4,\"\"Bo\"\",b\n", 200_000) + `",a`, "the row is over the limit"},
		{"f.json", "7", "a row must be a JSON object"},
		{"f.json", "{\"id\": 3, \"name\": \"\xe9\"}", "this is not UTF-8 text"},
		{"f.json", `{"id": 3, "note": "` + long + `"}`, "the row is over the limit"},
		{"f.json", `{"id": 3, "org_ids": "a", "org_ids": "b"}`, `could be the column "org_ids"`},
		{"f.jsonl", "null", "a row must be a JSON object"},
		{"f.jsonl", `{"name": "Pia"}`, `the column "id" is missing`},
		{"f.jsonl", `{"id": 3, "name": NaN}`, "this is not valid JSON"},
		{"f.jsonl", `{"id": 3, "boss":`, "this is not valid JSON"},
		{"f.jsonl", second + ",", "the line goes on after its JSON"},
		{"f.jsonl", `{"id": 3, "note": "` + long + `"}`, "the row is over the limit"},
	} {
		for at := range 3 {
			rows := slices.Insert([]string{first, second}, at, c.row)
			text := "\n" + strings.Join(rows, "\n") + "\n"
			switch c.name {
			case "f.csv":
				text = header + strings.Join(slices.Insert([]string{"007,Renée,a", "2,Sam,"}, at, c.row), "\n") + "\n"
			case "f.json":
				text = "[\n" + strings.Join(rows, ",\n") + "]"
			}
			got, summary, err := read(strings.NewReader(text), c.name)
			named := strings.Join(summary.Bad.First, "")
			if err != nil || got != both || summary.Bad.Count != 1 ||
				!strings.HasPrefix(named, fmt.Sprintf("%s:%d: ", c.name, at+2)) || !strings.Contains(named, c.want) {
				t.Errorf("%.40q as row %d: got %.80q, %+v, %v", c.row, at+1, got, summary.Bad, err)
			}
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat("x", len(p))), nil }

func TestARowThatNeverEndsIsRefused(t *testing.T) {
	_, _, err := read(io.MultiReader(strings.NewReader(clean), endless{}), "f.csv")
	if !strings.HasPrefix(fmt.Sprint(err), "f.csv:4: the row has not ended after 64 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestReloadsThatMayBeCutOff(t *testing.T) {
	type step struct{ text, want string }
	for name, steps := range map[string][]step{
		"a series.csv": {
			{header + "1,A,12\n2,B,34\n", "1|A|12 2|B|34"},
			{header + "1,A,1", "may be cut off"},
			{strings.TrimSpace(header), "may be cut off"},
			{header + "1,A,12\n2,B,3", "1|A|12, 1 left out"},
			{header + "1,A,12\n2,B,34\n3,C,5", "1|A|12 2|B|34, 1 left out"},
			{header + "1,A,12\n2,B,3", "may be cut off"},
			{header + "1,A,12\n", "1|A|12"},
		},
		"no line end from the start.csv": {
			{header + "1,A,12\n2,B,34", "1|A|12 2|B|34"},
			{header + "1,A,12", "1|A|12"},
		},
		"the scope is not last.tsv": {
			{"id\torg_ids\tname\r\n1\t12\tA\r\n2\t34\tB\r\n", "1|A|12 2|B|34"},
			{"id\torg_ids\tname\r\n1\t12\tA\r\n2\t34\tB", "1|A|12 2|B|34"},
			{"id\torg_ids\tname\r\n1\t12\tA\r\n2\t3", "1|A|12, 1 left out"},
			{"id\torg_ids\tname\r\n1\t12\tA", "may be cut off"},
		},
		"marks after the last line.csv": {
			{header + "1,A,12\r\n2,B,34\r\n", "1|A|12 2|B|34"},
			{header + "1,A,12\r\n\x1a", "1|A|12"},
			{header + "1,A,12\r", "1|A|12"},
		},
		"emptied.jsonl": {
			{"", ""},
			{first + "\n", "007|Renée|a"},
			{"", "the file is empty"},
			{first + "\n" + second[:9], "ends in the middle"},
			{"[]", ""},
			{"", ""},
		},
	} {
		var last *datafile.Summary
		for i, step := range steps {
			got, summary, err := reload(strings.NewReader(step.text), name, last)
			if err != nil && step.want != "" && strings.Contains(err.Error(), step.want) {
				continue
			}
			if summary.Bad.Count > 0 {
				got += fmt.Sprintf(", %d left out", summary.Bad.Count)
			}
			if err != nil || got != step.want {
				t.Fatalf("%s, step %d: got %q, %v; want %q", name, i+1, got, err, step.want)
			}
			last = &summary
		}
	}
}

func TestNoCutShowsARowToAnotherTenant(t *testing.T) {
	whole := header + "1,A,1234\n2,\"B\nb\",\"5678\"\r\n3,C,\"[\"\"90\"\",12]\"\n4,D,3456\n"
	want, last, err := reload(strings.NewReader(whole), "f.csv", nil)
	if err != nil {
		t.Fatal(err)
	}
	for size := range whole {
		got, _, err := reload(strings.NewReader(whole[:size]), "f.csv", &last)
		if err == nil && got != "" && !strings.HasPrefix(want+" ", got+" ") {
			t.Errorf("cut after %d bytes: got %q", size, got)
		}
	}
}

func TestIDsThatADataFrameMadeFractions(t *testing.T) {
	for rows, want := range map[string]string{
		"1,A,7\n2,B,7.0\n3,C,\n": `1|A|7 2|B|7.0 3|C| [the column "org_ids" holds ids such as 7.0 (line 3, and 1 in all)`,
		"1.0,A,7\n2.0,B,7\n":     `1.0|A|7 2.0|B|7 [the column "id" holds ids such as 1.0 (line 2, and 2 in all)`,
		"1.0,A,7\n1.1,B,v1.0\n":  "1.0|A|7 1.1|B|v1.0 []",
		`1,A,"[7.0, 8.0]"`:       "1|A|7+8 []",
		`1,A,"[""a"", ""7.0""]"`: `1|A|7.0+a [the column "org_ids"`,
	} {
		got, summary, err := read(strings.NewReader(header+rows), "f.csv")
		if got = fmt.Sprint(got, " ", summary.Warnings); err != nil || !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s, %v; want %s", rows, got, err, want)
		}
	}
}

func TestWhatTheStandardWriterWritesIsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "é", `"`, ",", ";", "\t", "\n", " "}
	for _, separator := range ",;\t|" {
		var text strings.Builder
		writer := csv.NewWriter(&text)
		writer.Comma, writer.UseCRLF = separator, separator == ';'
		rows, want := [][]string{{"id", "name", "org_ids"}}, []string{}
		for range 5000 {
			var name string
			for range random.IntN(8) {
				name += pieces[random.IntN(len(pieces))]
			}
			rows, want = append(rows, []string{"1", name, "a"}), append(want, "1|"+strings.TrimSpace(name)+"|a")
		}
		if err := writer.WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		if got, summary, err := read(strings.NewReader(text.String()), "f.csv"); err != nil || got != strings.Join(want, " ") {
			t.Errorf("separator %q: the rows differ: %+v, %v", separator, summary.Bad, err)
		}
	}
}
