package index

import (
	"cmp"
	"slices"
)

// A merger turns occurrences into posting lists, one shard at a time.
type merger struct {
	catalog    *catalog
	collectors []*collector
	priors     []float32 // by section
	// The length of each text, as a multiple of the average.
	sectionLengths, pageLengths []float32

	occurrences, spare []occurrence
	out                postings
}

func newMerger(c *catalog, collectors []*collector) *merger {
	var priors []float32
	for _, col := range collectors {
		priors = append(priors, col.priors...)
	}
	return &merger{
		catalog:        c,
		collectors:     collectors,
		priors:         priors,
		sectionLengths: relativeLengths(len(c.sections), func(i int) int { return len(c.sections[i].Text) }),
		pageLengths:    relativeLengths(len(c.pages), func(i int) int { return textLength(&c.pages[i]) }),
	}
}

func relativeLengths(n int, length func(int) int) []float32 {
	total := 1
	for i := range n {
		total += length(i)
	}
	lengths := make([]float32, n)
	for i := range n {
		lengths[i] = float32(length(i)) * float32(n) / float32(total)
	}
	return lengths
}

// merge returns the posting lists of the shard with this number, and frees its occurrences.
func (m *merger) merge(number int) postings {
	m.occurrences = m.occurrences[:0]
	for _, col := range m.collectors {
		for _, chunk := range append(col.shards[number].full, col.shards[number].open) {
			m.occurrences = append(m.occurrences, chunk...)
		}
		col.shards[number] = shard{}
	}
	m.sort()

	m.out.reset()
	for rest := m.occurrences; len(rest) > 0; {
		low, n := rest[0].keyInShard(), 1
		for n < len(rest) && rest[n].keyInShard() == low {
			n++
		}
		k := key(number)<<shardShift | low
		m.addSectionList(k, rest[:n])
		if k.kind() == kindStem {
			m.addPageList(k|kindPageStem, rest[:n])
		}
		rest = rest[n:]
	}
	return concat([]postings{m.out})
}

// sort orders the occurrences by key with a radix sort. It is stable, so each key's occurrences
// stay in the order of their sections.
func (m *merger) sort() {
	const digitBits = 10                      // four passes, whose counters fit in the first-level cache
	if len(m.occurrences) < 1<<digitBits/16 { // too few to be worth counting digits for
		slices.SortStableFunc(m.occurrences, func(a, b occurrence) int { return cmp.Compare(a.keyInShard(), b.keyInShard()) })
		return
	}
	m.spare = slices.Grow(m.spare[:0], len(m.occurrences))[:len(m.occurrences)]
	for shift := 0; shift < shardShift; shift += digitBits {
		var next [1 << digitBits]uint32
		for _, o := range m.occurrences {
			next[o.keyInShard()>>shift%(1<<digitBits)]++
		}
		var start uint32
		for digit, count := range next {
			next[digit], start = start, start+count
		}
		for _, o := range m.occurrences {
			digit := o.keyInShard() >> shift % (1 << digitBits)
			m.spare[next[digit]] = o
			next[digit]++
		}
		m.occurrences, m.spare = m.spare, m.occurrences
	}
}

// addSectionList makes a key's posting list from its occurrences. A section's text is collected
// before its other fields, so its first occurrence has the offset for the snippet.
func (m *merger) addSectionList(k key, occurrences []occurrence) {
	weights := &sectionWeights
	if k.kind() == kindName || k.kind() == kindExactName {
		weights = &nameWeights
	}
	m.out.begin(k)
	for len(occurrences) > 0 {
		var t termFrequencies
		var at uint32
		section, matches := occurrences[0].section, false
		if occurrences[0].field() == fieldText {
			at = occurrences[0].at
		}
		for ; len(occurrences) > 0 && occurrences[0].section == section; occurrences = occurrences[1:] {
			t[occurrences[0].field()] += occurrences[0].frequency()
			matches = matches || occurrences[0].field().matches()
		}
		if t[fieldHeading] > 0 {
			at = 0 // a result shows the heading anyway
		}
		m.out.add(section, newImpact(weights.impact(&t, m.sectionLengths[section])*m.priors[section], matches), at)
	}
}

// addPageList makes a stem's list of pages. It only adds to scores, and makes nothing match.
func (m *merger) addPageList(k key, occurrences []occurrence) {
	m.out.begin(k)
	pageOf := m.catalog.pageOf
	for len(occurrences) > 0 {
		var t termFrequencies
		page := pageOf[occurrences[0].section]
		for ; len(occurrences) > 0 && pageOf[occurrences[0].section] == page; occurrences = occurrences[1:] {
			t[occurrences[0].field()] += occurrences[0].frequency()
		}
		m.out.add(page, newImpact(pageWeights.impact(&t, m.pageLengths[page]), false), 0)
	}
}
