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

// fold returns SQL that does to a value what fold.Text does. It needs no extension, and works in
// any locale. It runs on every row, so it leaves out the steps that cannot affect a match with
// this query, and it only trims and lowercases a value that is ASCII, as most are.
func (b *builder) fold(value string) string {
	t := foldTables()
	value += ` collate "C"`
	sql, isPlain := b.respell(value), fmt.Sprintf("octet_length(%[1]s) = length(%[1]s)", value)
	if strings.Contains(b.query.Text, " ") {
		sql = fmt.Sprintf("regexp_replace(%s, %s, ' ', 'g')", sql, b.text("["+t.spaces+"]+"))
		isPlain = value + ` !~ '[^ -~]|  '`
	}
	return fmt.Sprintf("case when %s then btrim(lower(%s), %s) else btrim(%s, %s) end",
		isPlain, value, b.text(" \t\n\v\f\r"), sql, b.text(t.spaces))
}

// respell returns SQL that folds case, accents and punctuation, and leaves white space alone.
func (b *builder) respell(value string) string {
	t, letters := foldTables(), norm.NFD.String(b.query.Text)
	sql := fmt.Sprintf(`normalize(replace(%s, '´', ''''), nfkd)`, value)
	sql = fmt.Sprintf(`regexp_replace(%s, %s, %s, 'g')`, sql, b.text(t.accents), b.text(`\1\2`))
	for _, pair := range t.expansions {
		if strings.ContainsAny(letters, pair[1]) {
			sql = fmt.Sprintf("replace(%s, '%s', '%s')", sql, pair[0], pair[1])
		}
	}
	sql = "lower(" + sql + ")"
	if from, to := t.respellings(letters); from != "" {
		sql = fmt.Sprintf("translate(%s, %s, %s)", sql, b.text(from), b.text(to))
	}
	if utf8.RuneCountInString(letters) < len(letters) {
		sql = "normalize(" + sql + ", nfc)"
	}
	return sql
}

// asCode compares the letters and digits of a folded value with the query's.
// Removing the other characters is slow, so a LIKE first asks whether the query's occur in order at all.
func (b *builder) asCode(comparison, folded string) string {
	inOrder := "%" + strings.Join(strings.Split(b.query.Code, ""), "%") + "%"
	code := fmt.Sprintf("regexp_replace(%s, %s, '', 'g')", folded, b.text(foldTables().punctuation))
	return fmt.Sprintf("%s like %s and %s", folded, b.text(inOrder), fmt.Sprintf(comparison, code, b.text(b.query.Code)))
}

// tables holds what package fold does to each character, found by calling it on each one.
type tables struct {
	accents, punctuation string // These are regular expressions.
	spaces               string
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
		punctuation: class(func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) + "+",
		sources:     map[rune][]rune{},
	}
	for r := range rune(lastFolded) {
		if unicode.IsSpace(r) {
			t.spaces += string(r)
		}
		if r < utf8.RuneSelf || !unicode.In(r, unicode.Lu, unicode.Ll, unicode.Lm, unicode.P, unicode.Sm) || !norm.NFKD.IsNormalString(string(r)) {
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

// respellings returns the arguments of SQL's translate. That is slow on a long list,
// so they hold only the characters that fold to one of the query's letters.
func (t *tables) respellings(letters string) (from, to string) {
	var sources, targets []rune
	seen := map[rune]bool{}
	for _, target := range letters {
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

// class returns a regular expression that lists a set of characters, since named classes such as [:alnum:] depend on the locale.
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
