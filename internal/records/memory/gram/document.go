package gram

import "slices"

// Document is what a row is indexed under.
type Document struct {
	symbols []Symbol
	values  []value
	keys    []uint64
}

// A value is a range of a document's symbols. No gram runs from one value into the next.
type value struct {
	from, to int
	zones    Zone
}

// AddText makes the row a candidate for each substring of folded text. The mark says what starts where the text does.
func (d *Document) AddText(mark Symbol, text string, zones Zone) {
	from := len(d.symbols)
	d.symbols = appendSymbols(d.symbols, mark, text)
	d.values = append(d.values, value{from, len(d.symbols), zones})
}

// AddKey makes the row a candidate for a hash.
func (d *Document) AddKey(hash uint64) { d.keys = append(d.keys, hash) }

func (d *Document) reset() { d.symbols, d.values, d.keys = d.symbols[:0], d.values[:0], d.keys[:0] }

// each yields each value's symbols and zones.
func (d *Document) each(yield func([]Symbol, Zone) bool) {
	for _, v := range d.values {
		if !yield(d.symbols[v.from:v.to], v.zones) {
			return
		}
	}
}

// truncate keeps only the first symbols.
func (d *Document) truncate(symbols int) {
	if len(d.symbols) > symbols {
		d.symbols = slices.Clone(d.symbols[:symbols])
	}
	for i := range d.values {
		v := &d.values[i]
		v.from, v.to = min(v.from, symbols), min(v.to, symbols)
	}
}
