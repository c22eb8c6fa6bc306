package index

import "slices"

// maxCompletions is how many ways to finish the last word are ranked: the commonest.
const maxCompletions = 6

// completions is a range of the vocabulary, and what a section needs beside a word of it.
type completions struct {
	first, end int
	beside     []key
}

// complete lets the last word match as the start of another, in a section that has all of beside too.
func (p *plan) complete(typed form, beside []key) {
	first, end := p.starting(typed.text)
	commonest := make([]int, 0, maxCompletions+1)
	for i := first; i < end; i++ {
		at := len(commonest)
		for at > 0 && p.counts[commonest[at-1]] < p.counts[i] {
			at--
		}
		if at == maxCompletions {
			continue
		}
		same := func(j int) bool { return p.stems[j] == p.stems[i] }
		if p.stems[i] != typed.key && !slices.ContainsFunc(commonest, same) {
			commonest = slices.Insert(commonest, at, i)
			commonest = commonest[:min(len(commonest), maxCompletions)]
		}
	}
	if len(commonest) == 0 {
		return
	}
	if len(commonest) == maxCompletions {
		p.unranked = completions{first, end, slices.Clone(beside)}
	}

	// A rare way to finish the word is no likelier for being rare, so all weigh as the commonest does.
	own, most := p.find(typed.key).len(), int(p.counts[commonest[0]])
	weight := completionWeight * rarity(max(own, most), len(p.sections))
	if own > 0 {
		weight *= needlessCompletionWeight
	}
	for _, i := range commonest {
		p.addTerm(p.stems[i], p.find(p.stems[i]), weight)
		p.require(append(beside, p.stems[i])...)
	}
}
