package mapping

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/tabular"
)

// Mapper turns rows into one category's records. It is safe for concurrent use.
type Mapper struct {
	// Columns names every column that the category reads, each once, the id first.
	// A row holds their values in this order.
	Columns []string
	// Roles has the uses of each of Columns.
	Roles []Role

	// These hold positions in Columns, in the schema's order.
	searched []int
	coded    []int
	long     []int
	metadata []int
	link     []linkPart

	// asWritten holds the columns whose names are alike within one list, such as dateTime and
	// datetime. They are different columns, so one must not stand in for the other in a row that lacks it.
	asWritten []int
	// searchesCode is set if a searched column and a code column have names that are alike, and so may be one column.
	searchesCode bool
}

// New returns the mapper for a schema.
func New(schema Schema) *Mapper {
	m := &Mapper{}
	m.use(schema.ID, RoleID)
	m.use(schema.Title, RoleTitle)
	if schema.Subtitle != "" {
		m.use(schema.Subtitle, RoleSubtitle)
	}
	for _, name := range schema.Search {
		m.searched = append(m.searched, m.use(name, RoleSearch))
	}
	for _, name := range schema.Codes {
		m.coded = append(m.coded, m.use(name, RoleCode))
	}
	for _, name := range schema.Text {
		m.long = append(m.long, m.use(name, RoleText))
	}
	if schema.Rank != "" {
		m.use(schema.Rank, RoleRank)
	}
	var faceted []int
	for _, name := range schema.Scope {
		faceted = append(faceted, m.use(name, RoleScope))
	}
	for _, name := range schema.Filters {
		faceted = append(faceted, m.use(name, RoleFilter))
	}
	for _, name := range schema.Metadata {
		at := m.use(name, 0)
		if !slices.Contains(m.metadata, at) {
			m.metadata = append(m.metadata, at)
		}
	}
	m.parseLink(schema.Link)
	for _, list := range [][]int{m.searched, m.coded, m.long, faceted, m.metadata} {
		m.asWritten = append(m.asWritten, m.alikeTo(list, list)...)
	}
	m.searchesCode = len(m.alikeTo(m.searched, m.coded)) > 0
	return m
}

// alikeTo returns each column of some whose name is like that of a different column in others.
func (m *Mapper) alikeTo(some, others []int) []int {
	return slices.DeleteFunc(slices.Clone(some), func(a int) bool {
		return !slices.ContainsFunc(others, func(b int) bool { return a != b && tabular.Alike(m.Columns[a], m.Columns[b]) })
	})
}

// use adds a role to a column, and returns the column's position in Columns.
func (m *Mapper) use(column string, role Role) int {
	at := slices.Index(m.Columns, column)
	if at < 0 {
		at = len(m.Columns)
		m.Columns, m.Roles = append(m.Columns, column), append(m.Roles, 0)
	}
	m.Roles[at] |= role
	return at
}

// Pick sets row to the values of Columns in a row of JSON.
func (m *Mapper) Pick(object tabular.Value, row []tabular.Value) error {
	if err := tabular.Pick(object, m.Columns, m.asWritten, row); err != nil {
		return err
	}
	// JSON has only one type of number, so the id 7 may have been written as 7.0.
	// Map does not do this, because a database's ids are kept as it gives them.
	id, err := idText(row[0])
	if err != nil {
		return m.inColumn(0, err)
	}
	row[0].Text = id
	return nil
}

// Map overwrites record, reusing its slices, from a row that starts with the values of Columns.
// Its errors name a column and never quote a value.
func (m *Mapper) Map(row []tabular.Value, record *records.Record) error {
	*record = records.Record{Search: record.Search[:0], Codes: record.Codes[:0], LongText: record.LongText[:0], Facets: record.Facets[:0]}
	size := 0
	for at, role := range m.Roles {
		size += len(row[at].Text)
		if size > MaxRow {
			return ErrRowSize
		}
		if err := fill(record, m.Columns[at], role, row[at]); err != nil {
			return m.inColumn(at, err)
		}
	}
	var err error
	record.Search, err = m.appendMatched(record.Search, m.searched, row)
	if err != nil {
		return err
	}
	record.Codes, err = m.appendMatched(record.Codes, m.coded, row)
	if err != nil {
		return err
	}
	if m.searchesCode {
		record.Search = withoutCodes(record.Search, record.Codes)
	}
	for _, at := range m.long {
		record.LongText = appendLongText(record.LongText, m.Columns[at], row[at])
	}
	// The metadata and the link share one allocation.
	var scratch [256]byte
	b := m.appendMetadata(scratch[:0], row)
	split := len(b)
	both := string(m.appendLink(b, row))
	record.Metadata, record.Link = both[:split], both[split:]
	return nil
}

// withoutCodes removes the codes from the searched values, where they would match with a typo.
func withoutCodes(searched, codes []string) []string {
	sorted := slices.Sorted(slices.Values(codes))
	return slices.DeleteFunc(searched, func(value string) bool {
		_, isCode := slices.BinarySearch(sorted, value)
		return isCode
	})
}

func (m *Mapper) inColumn(at int, err error) error {
	return fmt.Errorf("the column %q %w", m.Columns[at], err)
}

// fill sets the parts of a record that come from a single column.
func fill(record *records.Record, column string, role Role, v tabular.Value) (err error) {
	if v.Kind >= tabular.Untyped && len(v.Text) > 2*maxDepth {
		if typed := v.Typed(); typed.Kind >= tabular.List && tooDeep(typed.Text) {
			return errDepth
		}
	}
	if role&RoleID != 0 {
		record.ID, err = recordID(v)
	}
	if role&RoleTitle != 0 && err == nil {
		record.Title, err = displayText(v)
	}
	if role&RoleSubtitle != 0 && err == nil {
		record.Subtitle, err = displayText(v)
	}
	if role&(RoleScope|RoleFilter) != 0 && err == nil {
		record.Facets, err = appendFacets(record.Facets, column, role, v)
	}
	if role&RoleRank != 0 && err == nil {
		record.Rank, err = rankOf(v)
	}
	return err
}

// displayText returns a value as a result shows it. A list's items are joined with commas.
func displayText(v tabular.Value) (string, error) {
	text := v.Text
	switch v.Kind {
	case tabular.Object:
		return "", errors.New("holds a JSON object where text should be")
	case tabular.List:
		text = strings.Join(appendLeaves(nil, v), ", ")
	}
	if len(text) > MaxField {
		return "", errFieldSize
	}
	return text, nil
}

func (m *Mapper) appendMatched(values []string, columns []int, row []tabular.Value) ([]string, error) {
	for _, at := range columns {
		v, before := row[at], len(values)
		// What a result shows is matched as shown, even if it looks like JSON.
		if m.Roles[at]&(RoleID|RoleTitle|RoleSubtitle) == 0 {
			v = v.Typed()
		}
		values = appendLeaves(values, v)
		for _, value := range values[before:] {
			if len(value) > MaxField {
				return values, m.inColumn(at, errFieldSize)
			}
		}
		// A cell that holds a JSON object may be free text, so it is searched whole too, with its member names.
		mayBeText := row[at].Kind == tabular.Untyped && v.Kind >= tabular.List && m.Roles[at]&RoleCode == 0
		if mayBeText && len(v.Text) <= MaxField && strings.Contains(v.Text, `{`) {
			values = append(values, v.Text)
		}
	}
	return values, nil
}

// appendLongText appends a text, or each text of a list. A cell of a file is free text
// unless it is a list of strings, so that a message which quotes JSON is read back whole.
func appendLongText(cells []records.Cell, column string, v tabular.Value) []records.Cell {
	if strings.HasPrefix(v.Text, `["`) || v.Text == "[]" {
		v = v.Typed()
	}
	var buf [4]string
	for _, text := range appendLeaves(buf[:0], v) {
		cells = append(cells, records.Cell{Column: column, Value: text})
	}
	return cells
}

// appendLeaves appends each value inside a list or an object, or else the value itself.
func appendLeaves(values []string, v tabular.Value) []string {
	switch {
	case v.Kind >= tabular.List:
		for _, member := range v.Members {
			values = appendLeaves(values, member)
		}
	case v.Text != "":
		values = append(values, v.Text)
	}
	return values
}

func (m *Mapper) appendMetadata(b []byte, row []tabular.Value) []byte {
	if len(m.metadata) == 0 {
		return b
	}
	before := byte('{')
	for _, at := range m.metadata {
		b, _ = jsontext.AppendQuote(append(b, before), m.Columns[at]) // It fails only for a name that is not UTF-8.
		b = row[at].AppendJSON(append(b, ':'))
		before = ','
	}
	return append(b, '}')
}
