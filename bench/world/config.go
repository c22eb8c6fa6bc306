package world

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// WriteFiles saves each table in dir as CSV, with the columns id, title, subtitle and org_ids.
func (w *World) WriteFiles(dir string) error {
	for _, t := range w.Tables() {
		if err := t.WriteFile(dir); err != nil {
			return err
		}
	}
	return nil
}

// WriteFile saves the table in dir, replacing its file at once.
func (t *Table) WriteFile(dir string) error {
	file, err := os.CreateTemp(dir, t.Name)
	if err != nil {
		return err
	}
	out := csv.NewWriter(file)
	// A csv.Writer keeps its first error for Error.
	_ = out.Write([]string{"id", "title", "subtitle", "org_ids"})
	for _, row := range t.Rows {
		orgs, _ := json.Marshal(append([]string{}, row.Orgs...))
		_ = out.Write([]string{row.ID, row.Title, row.Subtitle, string(orgs)})
	}
	out.Flush()
	if err := errors.Join(out.Error(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), filepath.Join(dir, t.Name+".csv"))
}

// CallerConfig is the `caller` of a config, which reads a Caller's claims.
const CallerConfig = "caller: {staff: claims.staff, orgs: claims.org_ids}\n"

// Categories returns the `categories` of a config. Source gives a table's
// remaining keys, on one line with commas between, such as FromFile's. A table with no name is left out.
func (w *World) Categories(source func(*Table) string) string {
	var config strings.Builder
	config.WriteString("categories:\n")
	for _, t := range w.Tables() {
		if t.Name == "" {
			continue
		}
		rules, matched := "allow: caller.staff, scope: none", "search: [title, subtitle]"
		if t.Scoped {
			rules = `allow: "true", scope: {field: org_ids, to: caller.orgs, unless: caller.staff}`
		}
		if t.Coded {
			matched = "codes: [title]"
		}
		fmt.Fprintf(&config, "  - {name: %s, %s, fields: {id: id, title: title, subtitle: subtitle, %s}, %s}\n", t.Name, rules, matched, source(t))
	}
	return config.String()
}

// FromFile reads a table from the file that WriteFiles saves beside the config.
func FromFile(t *Table) string { return "file: " + t.Name + ".csv" }
