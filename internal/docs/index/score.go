package index

import "math/bits"

// quantizeWeights scales the weights to whole factors from 1 to 255. It then chooses the smallest
// shift with which a section that had every term at full impact would still score no more than
// maxScore. All languages share both, so that their scores can be compared.
func (s *searcher) quantizeWeights() {
	var heaviest float32
	for i := range s.queries {
		for _, t := range s.queries[i].terms {
			heaviest = max(heaviest, t.weight)
		}
	}
	var shift uint8
	for i := range s.queries {
		var most uint
		for j := range s.queries[i].terms {
			t := &s.queries[i].terms[j]
			t.quantized.factor = uint8(max(1, 255*t.weight/heaviest))
			most += 255 * uint(t.quantized.factor)
		}
		// A section may have a term twice: by itself, and by links to it.
		shift = max(shift, uint8(bits.Len(2*most/(maxScore+1))))
	}
	for i := range s.queries {
		terms := s.queries[i].terms
		for j := range terms {
			terms[j].quantized.shift = shift
		}
	}
}

// score fills the accumulators from every term's postings in the n-th part, unless they hold that part's already.
func (s *searcher) score(n uint32) {
	part := &s.view.parts[n]
	if s.scoredPart == part {
		return
	}
	s.scoredPart = part
	p := &s.queries[part.language]
	p.foreseeLists(n)
	s.sectionScores, s.pageScores = s.sectionScores.zeroed(len(part.excerpts)), s.pageScores.zeroed(len(part.pages))
	for i := range p.terms {
		switch t := &p.terms[i]; {
		case t.isBoost:
			own := p.spansIn(t.keyLists, n)[0]
			s.sectionScores.addConstant(own.list(t.key, own.span), t.quantized)
		case t.key.kind() == kindPageStem:
			addImpacts(s.pageScores, len(part.pages), t, p.spansIn(t.keyLists, n))
		default:
			addImpacts(s.sectionScores, len(part.excerpts), t, p.spansIn(t.keyLists, n))
		}
	}
}

func addImpacts(scores lanes, idCount int, t *scoringTerm, spans [2]tableSpan) {
	for _, from := range spans {
		if from.start == from.end {
			continue
		}
		if list := from.list(t.key, from.span); list.isDense(idCount) {
			scores.addDense(from.dense[from.start], t.quantized)
		} else {
			scores.addSparse(list, t.quantized)
		}
	}
}
