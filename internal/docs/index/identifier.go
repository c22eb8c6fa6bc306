package index

import "slices"

// favourIdentifier is for a query that is one identifier, such as file.uploaded
// or client.voidInvoice. Sections that spell it, or define all its pieces as
// one name, lead those that only have its words, even in their heading.
func (p *plan) favourIdentifier() {
	if !isIdentifier(p.words) {
		return
	}
	var rest float32
	for i := range p.terms {
		rest += p.terms[i].weight
	}
	var name bag
	var spelling []key
	for i := range p.words {
		name.add(&p.words[i].word)
		if keys := p.spelling(&p.words[i]); len(keys) > 0 {
			spelling = keys
		}
	}
	if len(p.words) > 1 {
		p.favour(newKey(kindExactName, name.exact), rest*joinedNameWeight)
	}
	for _, k := range spelling {
		p.favour(k, rest/float32(len(spelling)))
	}
}

func isIdentifier(words []queryWord) bool {
	if len(words) == 0 || words[0].shape != shapeWord {
		return false
	}
	standsApart := func(w queryWord) bool { return w.joint < jointDot }
	isDotted := func(w queryWord) bool { return w.joint == jointDot }
	return !slices.ContainsFunc(words[1:], standsApart) &&
		(words[0].compound() || isMarked(words[0].text) || slices.ContainsFunc(words, isDotted))
}

// spelling returns the keys that show a section to have w as an identifier: its
// own or, where it is only ever inside a longer one, those of its neighbouring parts.
func (p *plan) spelling(w *queryWord) (keys []key) {
	switch {
	case !w.compound() && isMarked(w.text) && w.text[0] != '/':
		return []key{w.exact}
	case w.compound() && p.find(w.whole.key).len() > 0:
		return []key{w.whole.key}
	}
	for i := 1; i < len(w.parts); i++ {
		keys = append(keys, p.join(w.parts[i-1:i+1]...).key)
	}
	return keys
}

func (p *plan) favour(k key, weight float32) {
	if l := p.find(k); l.len() > 0 && weight > 0 {
		p.terms = append(p.terms, term{key: k, list: l, weight: weight, isFlat: true})
	}
}
