package html

import "slices"

// manyPages is how many pages must share a slot for it to count as a part of the
// template, however large the site. It and the ratios in this file are judgements.
const manyPages = 20

// A template is what a site's pages have in common. A slot is a place in it:
// the chain of elements, with their classes, that encloses a block.
type template struct {
	pages int
	// copies counts the pages that have the same text in the same slot.
	copies map[uint64]int
	slots  map[uint64]*slotUse
}

// slotUse counts the pages and blocks that use a slot, and those of the blocks whose text is on other pages too.
type slotUse struct {
	pages, blocks, repeated int
	last                    *Document
}

func newTemplate(all []*Document) *template {
	t := &template{copies: make(map[uint64]int), slots: make(map[uint64]*slotUse)}
	all = withoutCopies(all)
	t.pages = len(all)
	lastOn := make(map[uint64]*Document)
	for _, d := range all {
		for i := range d.blocks {
			if id := d.blocks[i].fingerprint; lastOn[id] != d {
				lastOn[id] = d
				t.copies[id]++
			}
		}
	}
	for _, d := range all {
		for i := range d.blocks {
			t.count(d, &d.blocks[i])
		}
	}
	return t
}

func (t *template) count(d *Document, b *block) {
	use := t.slots[b.slot]
	if use == nil {
		use = new(slotUse)
		t.slots[b.slot] = use
	}
	use.blocks++
	if use.last != d {
		use.last = d
		use.pages++
	}
	if t.copies[b.fingerprint] > 1 {
		use.repeated++
	}
}

// withoutCopies keeps a page that has two URLs from making its own text look repeated.
func withoutCopies(all []*Document) (distinct []*Document) {
	seen := make(map[uint64]bool)
	for _, d := range all {
		var sum uint64
		for i := range d.blocks {
			sum = sum*31 + d.blocks[i].fingerprint
		}
		if !seen[sum] {
			seen[sum], distinct = true, append(distinct, d)
		}
	}
	return distinct
}

// has reports whether a block comes from the template: it is on nearly every
// page, or is repeated in a slot that holds little else. An author's sentence
// that recurs is neither, as it shares its slot with all their others.
func (t *template) has(b *block) bool {
	copies := t.copies[b.fingerprint]
	if copies < 2 {
		return false
	}
	use := t.slots[b.slot]
	return copies >= 3 && copies*10 >= t.pages*9 ||
		use.pages >= min(t.pages/2+1, manyPages) && use.repeated*5 >= use.blocks*4
}

// letterCounts counts the letters of some blocks by where they come from.
type letterCounts struct {
	own    int // the page's own, outside links
	shared int // the template's
	menu   int // the template's, in links
}

func (m letterCounts) minus(other letterCounts) letterCounts {
	return letterCounts{m.own - other.own, m.shared - other.shared, m.menu - other.menu}
}

// prefixSums returns, for each block and for the end, the letter counts of all the blocks before it.
func (t *template) prefixSums(blocks []block) []letterCounts {
	before := make([]letterCounts, len(blocks)+1)
	for i := range blocks {
		b, m := &blocks[i], before[i]
		if t.has(b) {
			m.shared, m.menu = m.shared+b.plain+b.linked, m.menu+b.linked
		} else {
			m.own += b.plain
		}
		before[i+1] = m
	}
	return before
}

// boilerplate marks the blocks of d that are not content: what repeats above the
// title or below the content, and menus that repeat anywhere. title is the index
// of the title's block, or -1.
func (t *template) boilerplate(d *Document, title int) []bool {
	before := t.prefixSums(d.blocks)
	dropped := make([]bool, len(d.blocks))
	end := len(d.blocks) // of the content
	for _, r := range slices.Backward(d.regions) {
		if dropped[r.start] || r.start <= title && title < r.end {
			continue
		}
		// A footer may hold a little of the page's own text, such as a date, but never a section.
		m := before[r.end].minus(before[r.start])
		repeats := m.shared > 0 && m.own*2 <= m.shared && (m.own == 0 || title >= 0 && !hasAnchor(d.blocks[r.start:r.end]))
		isAbove := r.end <= title && (repeats || m.own == 0) || title < 0 && repeats && before[r.start].own == 0
		isBelow := r.end == end && repeats && !isFirstUnderHeading(d, r)
		isMenu := repeats && m.own == 0 && m.menu*4 >= m.shared*3
		if !isAbove && !isBelow && !isMenu {
			continue
		}
		for i := r.start; i < r.end; i++ {
			dropped[i] = true
		}
		if r.end == end {
			end = r.start
		}
	}
	return dropped
}

func hasAnchor(blocks []block) bool {
	return slices.ContainsFunc(blocks, func(b block) bool { return b.anchor != "" })
}

// isFirstUnderHeading reports whether r is all the text that a section has, and so its content.
func isFirstUnderHeading(d *Document, r region) bool {
	return r.start > 0 && r.end == r.start+1 && d.blocks[r.start-1].anchor != "" && d.blocks[r.start-1].level > 1
}
