package html

import "slices"

// manyPages on one template show it to be one, however large the site.
const manyPages = 20

// A template is what a site's pages have in common.
type template struct {
	pages int
	// copies counts the pages that have the same text in the same slot.
	copies map[uint64]int
	slots  map[uint64]*slotUse
}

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
			if id := d.blocks[i].identity; lastOn[id] != d {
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
	if use.blocks++; use.last != d {
		use.last = d
		use.pages++
	}
	if t.copies[b.identity] > 1 {
		use.repeated++
	}
}

// withoutCopies keeps a page that has two URLs from making its own text look repeated.
func withoutCopies(all []*Document) (distinct []*Document) {
	seen := make(map[uint64]bool)
	for _, d := range all {
		var sum uint64
		for i := range d.blocks {
			sum = sum*31 + d.blocks[i].identity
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
	copies := t.copies[b.identity]
	if copies < 2 {
		return false
	}
	use := t.slots[b.slot]
	return copies >= 3 && copies*10 >= t.pages*9 ||
		use.pages >= min(t.pages/2+1, manyPages) && use.repeated*5 >= use.blocks*4
}

// A makeup counts the letters of some blocks by where they come from.
type makeup struct {
	own    int // the page's own, outside links
	shared int // the template's
	menu   int // the template's, in links
}

func (m makeup) minus(other makeup) makeup {
	return makeup{m.own - other.own, m.shared - other.shared, m.menu - other.menu}
}

// runningMakeup returns, for each block and for the end, the makeup of all before it.
func (t *template) runningMakeup(blocks []block) []makeup {
	before := make([]makeup, len(blocks)+1)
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

// furniture marks the blocks of d that are not content. title is the block of
// its title, or -1. What repeats in the midst of the content stays, menus aside.
func (t *template) furniture(d *Document, title int) []bool {
	before := t.runningMakeup(d.blocks)
	dropped := make([]bool, len(d.blocks))
	end := len(d.blocks) // of the content
	for _, r := range slices.Backward(d.regions) {
		if dropped[r.start] || r.start <= title && title < r.end {
			continue
		}
		// A little of the page's own, such as a date, does not make a footer content. A section does.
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
