package livesql

import (
	"fmt"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/dowser-search/dowser/internal/fold"
)

// fold is fold.Text in SQL, with no extension and whatever the database's locale.
// Plain ASCII, which most values are, takes a short cut.
func (b *builder) fold(value string) string {
	t := foldTables()
	value += ` collate "C"`
	sql := fmt.Sprintf(`normalize(replace(%s, '´', ''''), nfkd)`, value)
	sql = fmt.Sprintf(`regexp_replace(%s, %s, %s, 'g')`, sql, b.text(t.accents), b.text(`\1\2`))
	for _, pair := range t.expansions {
		sql = fmt.Sprintf("replace(%s, '%s', '%s')", sql, pair[0], pair[1])
	}
	from, to := t.respellings(b.query.Text)
	sql = fmt.Sprintf("normalize(translate(lower(%s), %s, %s), nfc)", sql, b.text(from), b.text(to))
	sql = fmt.Sprintf("regexp_replace(%s, %s, ' ', 'g')", sql, b.text(t.spaces))
	return fmt.Sprintf("btrim(case when %[1]s ~ '[^ -~]|  ' then %[2]s else lower(%[1]s) end)", value, sql)
}

// code is fold.AppendCode in SQL.
func (b *builder) code(folded string) string {
	return fmt.Sprintf("regexp_replace(%s, %s, '', 'g')", folded, b.text(foldTables().punctuation))
}

// tables holds what package fold does to each character, learnt by asking it.
type tables struct {
	accents, spaces, punctuation string // regular expressions
	// expansions are the letters that fold to two, such as ß.
	expansions [][2]string
	// sources has, for a folded character, the others that fold to it.
	sources map[rune][]rune
}

// lastFolded ends the planes that hold letters with case, marks and punctuation.
const lastFolded = 0x1FFFF

var foldTables = sync.OnceValue(func() *tables {
	accented := class(func(r rune) bool { return unicode.In(r, unicode.Latin, unicode.Greek) })
	t := &tables{
		accents:     fmt.Sprintf("(%s)%s+|([еЕ])\u0308", accented, class(func(r rune) bool { return unicode.Is(unicode.Mn, r) })),
		spaces:      class(unicode.IsSpace) + "+",
		punctuation: class(func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) + "+",
		sources:     map[rune][]rune{},
	}
	for r := rune(utf8.RuneSelf); r <= lastFolded; r++ {
		if !unicode.In(r, unicode.Lu, unicode.Ll, unicode.Lm, unicode.P, unicode.Sm) || !norm.NFKD.IsNormalString(string(r)) {
			continue
		}
		if folded := []rune(fold.Text(string(r))); len(folded) > 1 {
			t.expansions = append(t.expansions, [2]string{string(r), string(folded)})
		} else if len(folded) == 1 && folded[0] != r {
			t.sources[folded[0]] = append(t.sources[folded[0]], r)
		}
	}
	return t
})

// respellings returns the arguments of translate, which is slow on a long list:
// they hold only the characters that could become one of the query's.
func (t *tables) respellings(query string) (from, to string) {
	var sources, targets []rune
	seen := map[rune]bool{}
	for _, target := range norm.NFD.String(query) {
		if seen[target] {
			continue
		}
		seen[target] = true
		for _, source := range t.sources[target] {
			sources, targets = append(sources, source), append(targets, target)
		}
	}
	return string(sources), string(targets)
}

// class spells out a set of characters, since named ones such as [:alnum:] depend on the locale.
func class(holds func(rune) bool) string {
	var ranges strings.Builder
	for first := rune(1); first <= lastFolded; first++ {
		if !holds(first) {
			continue
		}
		last := first
		for last < lastFolded && holds(last+1) {
			last++
		}
		fmt.Fprintf(&ranges, `\x%x-\x%x`, first, last)
		first = last
	}
	return "[" + ranges.String() + "]"
}
