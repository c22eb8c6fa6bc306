package tabular

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/tabular/jsonenc"
)

// Role is the set of uses that a category has for a column.
type Role uint8

// The uses of a column. One that only fills in metadata or the URL has none of them.
const (
	RoleID Role = 1 << iota
	RoleTitle
	RoleSubtitle
	RoleSearch
	RoleCode
	RoleScope
)

// Mapper turns rows into one category's records. It is safe for concurrent use.
type Mapper struct {
	// Columns names every column that the category reads, each once, the id first.
	// A row holds their values in this order.
	Columns []string
	// Roles has the uses of each of Columns.
	Roles []Role

	searched []int // in the configured order, as are the next two
	coded    []int
	metadata []int
	link     []linkPart

	// twins are columns such as dateTime and datetime in one list. They must be
	// different columns, so where a row lacks one, the other does not stand in for it.
	twins []int
	// searchesCode is set where a searched column may be a code's, spelt another way.
	searchesCode bool
}

// NewMapper reads a category's fields, scope field and URL template.
func NewMapper(category *config.Category) *Mapper {
	m, fields := &Mapper{}, &category.Fields
	m.use(fields.ID, RoleID)
	m.use(fields.Title, RoleTitle)
	if fields.Subtitle != "" {
		m.use(fields.Subtitle, RoleSubtitle)
	}
	for _, name := range fields.Search {
		m.searched = append(m.searched, m.use(name, RoleSearch))
	}
	for _, name := range fields.Codes {
		m.coded = append(m.coded, m.use(name, RoleCode))
	}
	if category.Scope.Field != "" {
		m.use(category.Scope.Field, RoleScope)
	}
	for _, name := range fields.Metadata {
		if at := m.use(name, 0); !slices.Contains(m.metadata, at) {
			m.metadata = append(m.metadata, at)
		}
	}
	_, template := category.SplitURL()
	m.parseLink(template)
	for _, list := range [][]int{m.searched, m.coded, m.metadata} {
		m.twins = append(m.twins, m.alikeTo(list, list)...)
	}
	m.searchesCode = len(m.alikeTo(m.searched, m.coded)) > 0
	return m
}

// alikeTo returns those of some columns whose names are like that of a different one among others.
func (m *Mapper) alikeTo(some, others []int) []int {
	return slices.DeleteFunc(slices.Clone(some), func(a int) bool {
		return !slices.ContainsFunc(others, func(b int) bool { return a != b && alike(m.Columns[a], m.Columns[b]) })
	})
}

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
func (m *Mapper) Pick(object Value, row []Value) error {
	if err := pick(object, m.Columns, m.twins, row); err != nil {
		return err
	}
	// JSON has one type of number, so its ids may have been floats. A database's are kept as it gives them.
	id, err := idText(row[0])
	if err != nil {
		return m.inColumn(0, err)
	}
	row[0].Text = id
	return nil
}

// MapObject is Map for a row of JSON. A column that the object lacks counts as null.
func (m *Mapper) MapObject(object Value, record *records.Record) error {
	row := make([]Value, len(m.Columns))
	if err := m.Pick(object, row); err != nil {
		return err
	}
	return m.Map(row, record)
}

// Map overwrites record, reusing its slices, from a row that starts with the values of Columns.
// Its errors name a column and never quote a value.
func (m *Mapper) Map(row []Value, record *records.Record) error {
	*record = records.Record{Search: record.Search[:0], Codes: record.Codes[:0], Scope: record.Scope[:0]}
	size := 0
	for at, role := range m.Roles {
		if size += len(row[at].Text); size > MaxRow {
			return ErrRowSize
		}
		if err := fill(record, role, row[at]); err != nil {
			return m.inColumn(at, err)
		}
	}
	var err error
	if record.Search, err = m.appendMatched(record.Search, m.searched, row); err != nil {
		return err
	}
	if record.Codes, err = m.appendMatched(record.Codes, m.coded, row); err != nil {
		return err
	}
	if m.searchesCode {
		record.Search = withoutCodes(record.Search, record.Codes)
	}
	var scratch [256]byte
	b := m.appendMetadata(scratch[:0], row)
	split := len(b)
	both := string(m.appendLink(b, row))
	record.Metadata, record.Link = both[:split], both[split:]
	return nil
}

// withoutCodes keeps a code from being matched as words, and so with a typo.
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
func fill(record *records.Record, role Role, v Value) (err error) {
	if v.Kind >= Untyped && len(v.Text) > 2*maxDepth {
		if typed := v.Typed(); typed.Kind >= List && tooDeep(typed.Text) {
			return errDepth
		}
	}
	if role&RoleID != 0 {
		record.ID, err = identifier(v)
	}
	if role&RoleTitle != 0 && err == nil {
		record.Title, err = shown(v)
	}
	if role&RoleSubtitle != 0 && err == nil {
		record.Subtitle, err = shown(v)
	}
	if role&RoleScope != 0 && err == nil {
		record.Scope, err = appendScope(record.Scope, v.Typed())
	}
	return err
}

// shown returns a value as a result displays it: a list's items have commas between.
func shown(v Value) (string, error) {
	text := v.Text
	switch v.Kind {
	case Object:
		return "", errors.New("holds a JSON object where text should be")
	case List:
		text = strings.Join(appendLeaves(nil, v), ", ")
	}
	if len(text) > MaxField {
		return "", errFieldSize
	}
	return text, nil
}

func (m *Mapper) appendMatched(values []string, columns []int, row []Value) ([]string, error) {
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
		// A cell that spells an object may be a note, in which the names are words too.
		isNote := row[at].Kind == Untyped && v.Kind >= List && m.Roles[at]&RoleCode == 0
		if isNote && len(v.Text) <= MaxField && strings.Contains(v.Text, `{`) {
			values = append(values, v.Text)
		}
	}
	return values, nil
}

// appendLeaves appends each value inside a list or an object, or else the value itself.
func appendLeaves(values []string, v Value) []string {
	switch {
	case v.Kind >= List:
		for _, member := range v.members {
			values = appendLeaves(values, member)
		}
	case v.Text != "":
		values = append(values, v.Text)
	}
	return values
}

func (m *Mapper) appendMetadata(b []byte, row []Value) []byte {
	if len(m.metadata) == 0 {
		return b
	}
	before := byte('{')
	for _, at := range m.metadata {
		b = jsonenc.AppendString(append(b, before), m.Columns[at])
		b = row[at].AppendJSON(append(b, ':'))
		before = ','
	}
	return append(b, '}')
}
