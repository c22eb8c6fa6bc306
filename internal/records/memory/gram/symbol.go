package gram

import (
	"slices"

	"github.com/dowser-search/dowser/internal/fold"
)

// Symbol is a character of folded text, or a mark. A character past U+FFFF keeps only its low 16
// bits, and so is confused with others. That can add candidates, but never lose one.
type Symbol uint16

// The marks take numbers that Unicode gives to no character. A gram that starts with one is found only at that kind of place.
const (
	// Anywhere is the lack of a mark.
	Anywhere Symbol = 0xD800 + iota
	TitleStart
	ValueStart
	WordStart
)

// appendSymbols appends a mark and then text, with WordStart after each character that is not part of a word.
func appendSymbols(dst []Symbol, mark Symbol, text string) []Symbol {
	if mark != Anywhere {
		dst = append(dst, mark)
	}
	for _, r := range text {
		dst = append(dst, Symbol(r))
		if !fold.InWord(r) {
			dst = append(dst, WordStart)
		}
	}
	return dst
}

// Zone is a set of the special kinds of value that a lookup can be confined to. Zero confines it to none.
type Zone uint8

// The zones.
const (
	Title Zone = 1 << iota
	Code
)

// zones lists the zones in which grams are counted. The first stands for all values.
var zones = [...]Zone{0, Title, Code}

// includes reports whether a value in the zones z lies in the other zone.
func (z Zone) includes(other Zone) bool { return other&^z == 0 }

// Document is what a row is indexed under.
type Document struct {
	symbols []Symbol
	values  []value
	keys    []uint64
}

// A value is the symbols from the previous value's end to its own.
type value struct {
	end   int
	zones Zone
}

// AddText makes the row a candidate for each substring of folded text. The mark says what starts where the text does.
func (d *Document) AddText(mark Symbol, text string, zones Zone) {
	d.symbols = appendSymbols(d.symbols, mark, text)
	d.values = append(d.values, value{len(d.symbols), zones})
}

// AddKey makes the row a candidate for a hash.
func (d *Document) AddKey(hash uint64) { d.keys = append(d.keys, hash) }

func (d *Document) reset() { d.symbols, d.values, d.keys = d.symbols[:0], d.values[:0], d.keys[:0] }

// each yields each value's symbols and zones.
func (d *Document) each(yield func([]Symbol, Zone) bool) {
	start := 0
	for _, v := range d.values {
		if !yield(d.symbols[start:v.end], v.zones) {
			return
		}
		start = v.end
	}
}

// truncate keeps only the first symbols.
func (d *Document) truncate(symbols int) {
	if len(d.symbols) > symbols {
		d.symbols = slices.Clone(d.symbols[:symbols])
	}
	for i := range d.values {
		d.values[i].end = min(d.values[i].end, symbols)
	}
}
