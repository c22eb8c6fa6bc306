package fold

import "unicode"

// A class is a set of characters. It has a bit for each up to U+FFFF, which is many times quicker than a search of Unicode's ranges.
type class struct {
	bits   [1 << 16 / 64]uint64
	tables []*unicode.RangeTable
}

func newClass(tables ...*unicode.RangeTable) *class {
	c := &class{tables: tables}
	for _, table := range tables {
		for _, some := range table.R16 {
			for r := int(some.Lo); r <= int(some.Hi); r += int(some.Stride) {
				c.bits[r/64] |= 1 << (r % 64)
			}
		}
	}
	return c
}

func (c *class) has(r rune) bool {
	if word := uint32(r) / 64; word < uint32(len(c.bits)) {
		return c.bits[word]>>(r%64)&1 != 0
	}
	return unicode.In(r, c.tables...)
}
