package scaffold

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/datafile"
	"github.com/dowser-search/dowser/internal/records/mapping"
	"github.com/dowser-search/dowser/internal/tabular"
)

var openAPI = regexp.MustCompile(`^\W*\{\s*"(openapi|swagger)"\s*:`)

func (d *Draft) addFile(path string) error {
	format, err := datafile.FormatOf(path)
	if err != nil {
		return err
	}
	file, err := os.Open(path) //nolint:gosec // the user named it
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	var start [256]byte
	n, _ := file.ReadAt(start[:], 0)
	if openAPI.Match(start[:n]) {
		d.Docs = append(d.Docs, config.DocsSource{Path: d.relative(path)})
		return nil
	}
	columns, err := datafile.Columns(file, path, format, isKnownColumn)
	if err != nil {
		return err
	}
	if len(columns) == 0 {
		return fmt.Errorf("%s: the header names no column", path)
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	t := newTable(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), columns)
	t.surveyFile(file, format)
	category := t.guess(anyTenant)
	category.File = d.relative(path)
	d.addCategory(category)
	return nil
}

// isKnownColumn reports whether a column has one of the usual names.
func isKnownColumn(column string) bool {
	known := slices.Concat(idNames, titleNames, otherNames, anyTenant.scopeNames())
	return slices.ContainsFunc(known, func(name string) bool { return tabular.Alike(name, column) })
}

// surveyFile reads the whole file, since one stray value in a rank's column would cost its row.
func (t *table) surveyFile(file io.Reader, format datafile.Format) {
	id, s := t.guess(anyTenant).Fields.ID, newSurvey()
	mapper := mapping.New(mapping.Schema{ID: id, Title: id, Metadata: append(t.surveyed(), t.matching(textNames...)...)})
	_, err := datafile.Read(file, t.name, format, mapper, nil, func(r *records.Record) bool {
		for column, v := range tabular.FromJSON(r.Metadata).Members {
			s.add(column, v)
		}
		return true
	})
	// A file that does not load yet gets a draft with no rank, and `check` says what is wrong with it.
	if err == nil {
		s.correct(t)
	}
}
