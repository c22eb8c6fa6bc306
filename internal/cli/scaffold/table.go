package scaffold

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/mapping"
	"github.com/dowser-search/dowser/internal/tabular"
)

// table is what is known of a table, a view or a file.
type table struct {
	name    string
	sql     string // its name in a query; a file has none
	columns []string
	kinds   map[string]kind
	// values has the values that the schema allows in a column, where it lists them.
	values     map[string][]string
	primaryKey []string
}

func newTable(name string, columns []string) *table {
	return &table{name: name, columns: columns, kinds: map[string]kind{}, values: map[string][]string{}}
}

// kind is what a column holds, as far as its uses differ. A later kind is fit for fewer of them.
type kind int

const (
	unknown  kind = iota
	sortable      // numbers or instants
	boolean
	plain  // text, or lists
	opaque // JSON objects, or bytes
)

// matching returns the columns that have one of the names, in the names' order.
func (t *table) matching(names ...string) (found []string) {
	for _, name := range names {
		places, err := tabular.Locate([]string{name}, t.columns)
		if err == nil && places[0] >= 0 && !slices.Contains(found, t.columns[places[0]]) {
			found = append(found, t.columns[places[0]])
		}
	}
	return found
}

func (t *table) first(names ...string) string { return cmp.Or(t.matching(names...)...) }

// holding returns those of the matching columns that are of one of the kinds.
func (t *table) holding(names []string, kinds ...kind) []string {
	return slices.DeleteFunc(t.matching(names...), func(column string) bool { return !slices.Contains(kinds, t.kinds[column]) })
}

// noun is what one row is called: line_item for the table shop.LineItems.
func (t *table) noun() string { return singular(words(t.name[strings.LastIndex(t.name, ".")+1:])) }

var (
	camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	nonWord   = regexp.MustCompile(`[^\pL\pN]+`)
)

// words spells a name in lower case, with an underscore between its words.
func words(name string) string {
	return nonWord.ReplaceAllString(strings.ToLower(camelHump.ReplaceAllString(name, "${1}_$2")), "_")
}

func singular(name string) string {
	for plural, ending := range map[string]string{"ies": "y", "xes": "x", "sses": "ss", "tuses": "tus"} {
		if stem, ok := strings.CutSuffix(name, plural); ok {
			return stem + ending
		}
	}
	return strings.TrimSuffix(name, "s")
}

// survey learns the kinds of columns from their values, for sources that enforce no types. It keeps no value.
type survey struct {
	kinds map[string]kind
	// ranker is asked whether a value would load as a rank.
	ranker *mapping.Mapper
	record records.Record
}

func newSurvey() *survey {
	return &survey{kinds: map[string]kind{}, ranker: mapping.New(mapping.Schema{ID: "id", Title: "id", Rank: "rank"})}
}

// surveyed returns the columns that would fail a row if they held the wrong kind of value.
func (t *table) surveyed() []string {
	return t.matching(t.named(slices.Concat(rankNames, stateNames, otherFilterNames))...)
}

func (s *survey) add(column string, v tabular.Value) {
	s.kinds[column] = max(s.kinds[column], s.kindOf(v.Typed()))
}

func (s *survey) kindOf(v tabular.Value) kind {
	switch {
	case strings.TrimSpace(v.Text) == "":
		return unknown
	case v.Kind == tabular.Object:
		return opaque
	case v.Kind == tabular.Bool:
		return boolean
	case v.Kind == tabular.List:
		widest := plain
		for _, item := range v.Members {
			widest = max(widest, s.kindOf(item))
		}
		return widest
	case s.ranker.Map([]tabular.Value{tabular.FromNumber("1"), v}, &s.record) == nil:
		return sortable
	}
	return plain
}

// correct gives the table's columns the kinds that their values showed. An empty column keeps its declared kind.
func (s *survey) correct(t *table) {
	for column, found := range s.kinds {
		t.kinds[column] = cmp.Or(found, t.kinds[column])
	}
}
