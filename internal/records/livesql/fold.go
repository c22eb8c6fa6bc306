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
// any locale. It runs on every row, so it leaves out the steps that cannot affect a match with this query.
func (b *builder) fold(value string) string {
	return b.foldBy(value, foldTables().stepsFor(b.query.Text))
}

// foldInFull leaves out no step, as the order of titles needs.
func (b *builder) foldInFull(value string) string { return b.foldBy(value, &foldTables().allSteps) }

// steps is the part of folding that can be left out.
type steps struct {
	// expansions are the letters that fold to two, such as ß.
	expansions [][2]string
	// from and to are the arguments of SQL's translate, which is slow on a long list.
	from, to        string
	compose, spaces bool
}

// foldBy only lowercases a value that is ASCII, as most are, and tidies its white space.
func (b *builder) foldBy(value string, s *steps) string {
	t := foldTables()
	value += ` collate "C"`
	isASCII, lowered, respelt := fmt.Sprintf("octet_length(%[1]s) = length(%[1]s)", value), "lower("+value+")", b.respell(value, s)
	if !s.spaces {
		return fmt.Sprintf("case when %s then btrim(%s, %s) else btrim(%s, %s) end", isASCII, lowered, b.text(" \t\n\v\f\r"), respelt, b.text(t.spaces))
	}
	// The pattern passes over a lone space, since each replacement costs far more than the search for it.
	untidy := fmt.Sprintf("[%s]{2,}|[%s]", t.spaces, strings.ReplaceAll(t.spaces, " ", ""))
	return fmt.Sprintf("btrim(case when %s !~ '[^ -~]|  ' then %s else regexp_replace(case when %s then %[2]s else %[4]s end, %s, ' ', 'g') end)",
		value, lowered, isASCII, respelt, b.text(untidy))
}

// respell returns SQL that folds case, accents and punctuation, and leaves white space alone.
func (b *builder) respell(value string, s *steps) string {
	sql := fmt.Sprintf(`normalize(replace(%s, '´', ''''), nfkd)`, value)
	sql = fmt.Sprintf(`regexp_replace(%s, %s, %s, 'g')`, sql, b.text(foldTables().accents), b.text(`\1\2`))
	for _, pair := range s.expansions {
		sql = fmt.Sprintf("replace(%s, '%s', '%s')", sql, pair[0], pair[1])
	}
	sql = "lower(" + sql + ")"
	if s.from != "" {
		sql = fmt.Sprintf("translate(%s, %s, %s)", sql, b.text(s.from), b.text(s.to))
	}
	if s.compose {
		sql = "normalize(" + sql + ", nfc)"
	}
	return sql
}

// startsWord returns the condition that a folded value holds the query at the start of a word.
//
// PostgreSQL compiles a pattern that holds the query anew for each search, and a class of all the characters that
// part words would make that slow. So a fixed pattern first puts a capital, which folded text never has, after those outside ASCII.
func (b *builder) startsWord(folded string) string {
	var pattern strings.Builder
	pattern.WriteString(`(?:^|[\x01-\x2f\x3a-\x60\x7b-\x7f])`)
	for _, r := range b.query.Text {
		fmt.Fprintf(&pattern, `\U%08x`, r)
		if isWideSeparator(r) {
			pattern.WriteByte('B')
		}
	}
	return fmt.Sprintf(`case when octet_length(%[1]s) = length(%[1]s) then %[1]s else regexp_replace(%[1]s, %s, %s, 'g') end ~ %s`,
		folded, b.text(foldTables().wideSeparators), b.text(`\&B`), b.text(pattern.String()))
}

// isWideSeparator reports whether a character outside ASCII parts words. Two letters do, since they fold to an apostrophe.
func isWideSeparator(r rune) bool {
	return utf8.RuneSelf <= r && r <= lastFolded && (!fold.InWord(r) || r == 'ʻ' || r == 'ʼ')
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
	accents, punctuation, wideSeparators string // These are regular expressions.
	spaces                               string
	allSteps                             steps
	// sources has, for a folded character, the others that fold to it.
	sources map[rune][]rune
}

// lastFolded ends the planes that hold letters with case, marks and punctuation.
const lastFolded = 0x1FFFF

// commonLetters fold to themselves. SQL's translate looks for each character from the start of its
// list, so listing these first spares most characters of a title a walk past a thousand others.
const commonLetters = " abcdefghijklmnopqrstuvwxyz0123456789.,-абвгдежзиклмнопрстуфхцчшщъыьэюяαβγδεζηθικλμνξοπρστυφχψω"

var foldTables = sync.OnceValue(func() *tables {
	accented := class(func(r rune) bool { return unicode.In(r, unicode.Latin, unicode.Greek) })
	t := &tables{
		accents:        fmt.Sprintf("(%s)%s+|([еЕ])\u0308", accented, class(func(r rune) bool { return unicode.Is(unicode.Mn, r) })),
		punctuation:    class(func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) + "+",
		wideSeparators: class(isWideSeparator),
		allSteps:       steps{from: commonLetters, to: commonLetters, compose: true, spaces: true},
		sources:        map[rune][]rune{},
	}
	for r := range rune(lastFolded) {
		if unicode.IsSpace(r) {
			t.spaces += string(r)
		}
		if r < utf8.RuneSelf || !unicode.In(r, unicode.Lu, unicode.Ll, unicode.Lm, unicode.P, unicode.Sm) || !norm.NFKD.IsNormalString(string(r)) {
			continue
		}
		if folded := []rune(fold.Text(string(r))); len(folded) > 1 {
			t.allSteps.expansions = append(t.allSteps.expansions, [2]string{string(r), string(folded)})
		} else if len(folded) == 1 && folded[0] != r {
			t.sources[folded[0]] = append(t.sources[folded[0]], r)
			t.allSteps.from, t.allSteps.to = t.allSteps.from+string(r), t.allSteps.to+string(folded)
		}
	}
	return t
})

// stepsFor returns the steps that can give one of a folded query's characters.
func (t *tables) stepsFor(query string) *steps {
	letters := norm.NFD.String(query)
	s := &steps{compose: utf8.RuneCountInString(letters) < len(letters), spaces: strings.Contains(query, " ")}
	for _, pair := range t.allSteps.expansions {
		if strings.ContainsAny(letters, pair[1]) {
			s.expansions = append(s.expansions, pair)
		}
	}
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
	s.from, s.to = string(sources), string(targets)
	return s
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
