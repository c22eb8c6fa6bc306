package index

// keyLists is where a key's postings are, in all the parts that a query searches.
type keyLists struct {
	key key
	// count is the number of sections that have the key themselves, or by links to them if that is more.
	count int
	// first is where the key's spans start in parsedQuery.spans. It has one for each part's own table, and then one for each inbound.
	first int
}

// find looks a key up in every table. A query asks for most keys more than once, so it remembers those that it found.
func (p *parsedQuery) find(k key) keyLists {
	mayBeOwn, mayBeLinked := !k.isName() || p.view.names.mayHave(k), p.view.linked.mayHave(k)
	if !mayBeOwn && !mayBeLinked {
		return keyLists{key: k}
	}
	for _, l := range p.found {
		if l.key == k {
			return l
		}
	}
	l := keyLists{key: k, first: len(p.spans)}
	p.spans = append(p.spans, make([]span, len(p.own)+len(p.inbound))...)
	if mayBeOwn {
		l.count = findAll(k, p.own, p.spans[l.first:])
	}
	if mayBeLinked {
		l.count = max(l.count, findAll(k, p.inbound, p.spans[l.first+len(p.own):]))
	}
	if l.count == 0 {
		p.spans = p.spans[:l.first]
	} else {
		p.found = append(p.found, l)
	}
	return l
}

// findAll sets a key's span in each of some tables, and returns how many postings they have.
//
// In a large manual, nearly all of the time goes to waiting for memory. So each table's slot is
// first prefetched, which lets the processor wait for many at once.
func findAll(k key, tables []*postings, spans []span) (count int) {
	for i, t := range tables {
		spans[i] = t.slot(k)
	}
	for i, t := range tables {
		t.prefetchSlot(spans[i])
	}
	for i, t := range tables {
		spans[i] = t.findIn(spans[i], k)
		if spans[i].start < spans[i].end {
			count += t.list(k, spans[i]).len()
		}
	}
	return count
}

// A tableSpan is a table of postings, and one key's span in it.
type tableSpan struct {
	*postings
	span
}

// spansIn returns where a key that was found is listed in a part: by its own pages, and by links to them.
func (p *parsedQuery) spansIn(l keyLists, part uint32) [2]tableSpan {
	i := p.slots[part]
	return [...]tableSpan{{p.own[i], p.spans[l.first+i]}, {p.inbound[i], p.spans[l.first+len(p.own)+i]}}
}

// has reports whether a section has a key in a field that can make it match.
func (p *parsedQuery) has(l keyLists, section sectionRef) bool { return p.impactIn(l, section) > 0 }

// hasKey is has for a key that has not been looked up, and that the pages may lack.
func (p *parsedQuery) hasKey(k key, section sectionRef) bool {
	l := p.find(k)
	return l.count > 0 && p.has(l, section)
}

// impactIn returns the impact by which a section matches a key: its own, or else that of the links to it, or zero.
func (p *parsedQuery) impactIn(l keyLists, section sectionRef) impact {
	for _, s := range p.spansIn(l, section.part) {
		if s.start < s.end {
			if _, impact := s.list(l.key, s.span).seek(section.id); impact.matches() {
				return impact
			}
		}
	}
	return 0
}

// idf returns the inverse document frequency of a key that count sections have.
func (p *parsedQuery) idf(count int) float32 { return idf(count, p.searcher.sections) }

// countInOtherLanguages returns the most sections of any other language that have a key.
func (p *parsedQuery) countInOtherLanguages(k key) (most int) {
	for i := range p.searcher.queries {
		if other := &p.searcher.queries[i]; other != p {
			most = max(most, other.find(k).count)
		}
	}
	return most
}
