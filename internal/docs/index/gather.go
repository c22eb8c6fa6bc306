package index

import (
	"strings"

	"github.com/dowser-search/dowser/internal/docs"
)

// A hit is one or more like occurrences of a key in a section.
type hit struct {
	// tag holds, from the top, the number of repeats, the key without the byte
	// that its shard stands for, the field and the weight.
	tag     uint64
	section uint32
	// at is the byte offset in the section's text, for a hit in fieldText.
	at uint32
}

const (
	fullWeight = 1<<12 - 1
	oneRepeat  = 1 << 56
	maxRepeats = 255
)

func (h hit) repeats() uint64 { return h.tag / oneRepeat }
func (h hit) lowKey() key     { return key(h.tag % oneRepeat >> 16) }
func (h hit) field() field    { return field(h.tag >> 12 & 15) }

func (h hit) weight() float32 {
	return float32(h.tag&fullWeight) / fullWeight * float32(1+h.repeats())
}

// Hits are kept apart by the top byte of their key, so that each shard is sorted within the processor's cache.
const shards = 256

// A shard grows a chunk at a time, since copying it would take as long as filling it.
type shard struct {
	full [][]hit
	open []hit
}

const chunkHits, recentHits = 256, 128

// maxCachedWords is more words than most manuals use often.
const maxCachedWords = 1 << 14

// An indexedWord has, for maxRetryCount, the joins maxretry and retrycount, by which a part of it is found.
type indexedWord struct {
	word
	joins []key
}

// A gatherer collects the hits of a run of pages.
type gatherer struct {
	analyzer
	// words and stems spare doing anything twice. stems ends up as the vocabulary.
	words map[string]*indexedWord
	stems map[string]key
	hits  [shards]shard
	// recent has the last hit of some keys, so that a repeat need not take memory of its own.
	recent [shards][recentHits]*hit

	// standings has an entry for each section gathered.
	standings []float32

	section uint32
	field   field
	weight  float32
}

func newGatherer(stem stemmer) *gatherer {
	g := &gatherer{words: make(map[string]*indexedWord), stems: make(map[string]key)}
	g.stem = func(folded string) key {
		k, ok := g.stems[folded]
		if !ok {
			k = stem.key(folded)
			g.stems[folded] = k
		}
		return k
	}
	return g
}

func (g *gatherer) addPage(c *catalog, number int, links backlinks) {
	page, first := &c.pages[number], c.firstOf[number]
	var above outline
	path := docs.Unescaped(strings.TrimSuffix(page.Path, ".html"))
	for i := range page.Sections {
		s := &page.Sections[i]
		g.section = first + uint32(i)
		_, stopShare := g.add(fieldText, s.Text)
		g.standings = append(g.standings, standing(links.pages[number], i == 0, stopShare))
		g.addNames(fieldHeading, s.Heading)
		g.addNames(fieldTerm, s.Terms...)
		g.addNames(fieldLink, links.texts[g.section]...)
		g.addNames(fieldID, s.Aliases...)
		g.add(fieldAncestor, asAncestor(page.Title))
		for _, parent := range above.enter(s) {
			if parent.Heading != page.Title {
				g.add(fieldAncestor, asAncestor(parent.Heading))
			}
		}
		if i == 0 {
			g.addNames(fieldTitle, page.Title)
			g.addNames(fieldKeyword, page.Keywords...)
			g.add(fieldPath, path)
		}
	}
}

// asAncestor cuts a whole text that was made a heading by mistake, since every section below repeats it.
func asAncestor(heading string) string {
	const longest = 500 // bytes
	return heading[:min(len(heading), longest)]
}

// An outline is the sections that enclose the one being read.
type outline []*docs.Section

// enter moves on to s, and returns its ancestors.
func (o *outline) enter(s *docs.Section) []*docs.Section {
	n := len(*o)
	for n > 0 && (*o)[n-1].Level >= s.Level {
		n--
	}
	*o = append((*o)[:n], s)
	return (*o)[:n]
}

// addNames gathers the words of each name, and the name as a whole.
func (g *gatherer) addNames(f field, names ...string) {
	for _, name := range names {
		whole, _ := g.add(f, name)
		if bare := bareName(name); bare != name {
			g.addBag(g.bagOf(bare))
		}
		g.addBag(whole)
	}
}

func (g *gatherer) addBag(b bag) {
	g.weight = 1
	if b.stems != 0 {
		g.emit(newKey(kindName, b.stems), 0)
	}
	if b.exact != 0 {
		g.emit(newKey(kindExactName, b.exact), 0)
	}
}

func (g *gatherer) bagOf(text string) (b bag) {
	for t := range tokens(text) {
		b.add(&g.word(t).word)
	}
	return b
}

// add gathers the words of text and their pairs.
func (g *gatherer) add(f field, text string) (all bag, stopShare float32) {
	g.field, g.weight = f, brevity(f, text)
	var phrase phrase
	var before token
	stops, words := 1, 8 // so that a text of few words is not judged by them
	for t := range tokens(text) {
		w := g.word(t)
		all.add(&w.word)
		if words++; w.whole.stop {
			stops++
		}
		g.addWord(w, t.at)
		for pair := range phrase.pairs(t, &w.word) {
			g.emit(pair, t.at)
		}
		if t.joint == jointHyphen {
			g.emit(g.word(hyphenated(before, t)).whole.key, before.at)
		}
		before = t
	}
	return all, float32(stops) / float32(words)
}

func (g *gatherer) addWord(w *indexedWord, at int) {
	keepStops := g.field == fieldHeading || g.field == fieldTerm
	if keepStops || !w.whole.stop {
		g.emit(w.exact, at)
	}
	weight := g.weight
	if w.compound() {
		g.weight *= partHit
	}
	for _, part := range w.parts {
		if !part.stop {
			g.emit(part.key, at)
		} else if g.field == fieldHeading {
			g.emit(stopKey(part), at)
		}
	}
	g.weight = weight
	if w.compound() {
		g.emit(w.whole.key, at)
	}
	for _, join := range w.joins {
		g.emit(join, at)
	}
}

func (g *gatherer) word(t token) *indexedWord {
	w, ok := g.words[t.text]
	if !ok {
		g.forms = make([]form, 0, 1)
		w = &indexedWord{word: g.analyze(t)}
		for i := 1; i < len(w.parts) && len(w.parts) > 2; i++ {
			w.joins = append(w.joins, g.join(w.parts[i-1:i+1]...).key)
		}
		if len(g.words) == maxCachedWords {
			clear(g.words)
		}
		g.words[t.text] = w
	}
	return w
}

func (g *gatherer) emit(k key, at int) {
	tag := uint64(k)<<16%oneRepeat | uint64(g.field)<<12 | uint64(g.weight*fullWeight)
	// The key's low bits hold its kind, which alone tells a stem from the same word as it is spelt.
	slot := &g.recent[k>>(keyBits-8)][k%recentHits]
	if last := *slot; last != nil && last.section == g.section && last.tag%oneRepeat == tag && last.repeats() < maxRepeats {
		last.tag += oneRepeat
		return
	}
	s := &g.hits[k>>(keyBits-8)]
	if len(s.open) == cap(s.open) {
		s.full, s.open = append(s.full, s.open), make([]hit, 0, min(16+2*cap(s.open), chunkHits))
	}
	s.open = append(s.open, hit{tag: tag, section: g.section, at: uint32(at)})
	*slot = &s.open[len(s.open)-1]
}
