package index

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/dowser-search/dowser/internal/fold"
)

// A key names a posting list: 45 bits of a hash, and below them its kind.
type key uint64

const keyBits = 48

// The kinds of key.
const (
	kindStem      key = iota // a word in any of its forms
	kindPageStem             // the same, listing pages in place of sections
	kindExact                // a word as it is spelt
	kindPair                 // two stems that follow one another
	kindName                 // all the stems of a heading, term or link, in any order
	kindExactName            // the same, as they are spelt
	kindStop                 // a stop word in a heading
	kindMask      key = 7
)

func (k key) kind() key { return k & kindMask }

func newKey(kind key, hash uint64) key {
	hash = (hash ^ hash>>29) * 0x9e3779b97f4a7c15
	return key(hash>>(64-keyBits))&^kindMask | kind
}

func textKey(kind key, text string) key { return newKey(kind, xxhash.Sum64String(text)) }
func pairKey(first, second key) key {
	return newKey(kindPair, uint64(first)*0xff51afd7ed558ccd+uint64(second))
}

// A bag is a sum of keys, which makes it blind to their order.
type bag struct{ stems, exact uint64 }

func (b *bag) add(w *word) {
	b.exact += uint64(w.exact)
	for _, part := range w.parts {
		if !part.stop {
			b.stems += uint64(part.key)
		}
	}
}

// A form is a folded run of letters and digits, and the key of its stem.
type form struct {
	text string
	key  key
	// stop marks what is too common to be worth finding outside a name.
	stop bool
}

// A word is a token taken apart. For maxRetryCount, parts are max, retry and
// count, and whole is maxretrycount. A plain word is its own only part.
type word struct {
	whole form
	parts []form
	// exact keeps what the stems lose: endings, underscores and sigils.
	exact key
}

func (w *word) compound() bool { return w.whole.key != w.parts[0].key }

// An analyzer takes tokens apart, for pages and queries alike.
type analyzer struct {
	stem func(folded string) key
	// forms holds the parts of the words analyzed so far.
	forms []form
}

func (a *analyzer) analyze(t token) word {
	folded := fold.Text(t.text)
	w := word{exact: textKey(kindExact, folded)}
	start := len(a.forms)
	if t.shape == shapeWord {
		a.split(strings.TrimLeft(t.text, sigilChars), t.text, folded)
	}
	if len(a.forms) == start {
		lone := t.shape == shapeOperator && len(folded) == 1
		a.forms = append(a.forms, form{text: folded, key: textKey(kindStem, folded), stop: lone})
	}
	w.parts = a.forms[start:]
	w.whole = w.parts[0]
	if len(w.parts) > 1 {
		w.whole = a.join(w.parts...)
	} else if w.whole.stop && t.shape == shapeWord && isMarked(t.text) {
		w.whole = form{text: folded, key: textKey(kindStem, folded)} // $in and --all are no stop words
	}
	return w
}

func isMarked(word string) bool { return word[0] == '_' || isSigil(rune(word[0])) }

// split adds the parts of name. It is cut from written, whose folding is at hand.
func (a *analyzer) split(name, written, folded string) {
	for name != "" {
		n := partLength(name)
		part := strings.TrimRight(name[:n], "_")
		name = name[n:]
		text := folded
		if part != written {
			text = fold.Text(part)
		}
		stop := stopWords[text]
		if text = dropApostrophes(text); text != "" {
			a.forms = append(a.forms, form{text: text, key: a.stem(text), stop: stop || stopWords[text]})
		}
	}
}

func (a *analyzer) join(parts ...form) form {
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(part.text)
	}
	return form{text: text.String(), key: a.stem(text.String())}
}

// partLength returns where the first part of name ends: after an underscore,
// or before the capital that opens the next (void|Invoice, HTTP|Server, but URLs).
func partLength(name string) int {
	var before rune
	for i, r := range name {
		if r == '_' {
			return i + 1
		}
		if unicode.IsUpper(r) && i > 0 {
			rest := name[i+utf8.RuneLen(r):]
			after, _ := utf8.DecodeRuneInString(rest)
			opensWord := unicode.IsLower(after) && rest != "s" && (unicode.IsUpper(before) || unicode.IsDigit(before))
			if opensWord || unicode.IsLower(before) {
				return i
			}
		}
		before = r
	}
	return len(name)
}

func dropApostrophes(folded string) string {
	folded = strings.ReplaceAll(folded, "\u00ad", "")
	return strings.ReplaceAll(strings.TrimSuffix(folded, "'s"), "'", "")
}

// bareName cuts from a heading or a term what nobody would type to ask for
// it: the number of "9.16. Functions" and the parameters of "send(event, data)".
func bareName(name string) string {
	if number, rest, ok := strings.Cut(name, ". "); ok && strings.Trim(number, "0123456789.") == "" {
		name = rest
	}
	if open := strings.IndexByte(name, '('); open > 0 {
		name = name[:open]
	}
	return name
}

// hyphenated returns re-send as resend, which is how others write it.
// Between digits the hyphen stays: 1-2 is not 12.
func hyphenated(first, second token) token {
	if c := second.text[0]; '0' <= c && c <= '9' && first.text[len(first.text)-1] <= '9' {
		return token{text: first.text + "-" + second.text}
	}
	return token{text: strings.ToLower(first.text + second.text)}
}

// stopKey lists the headings that hold a stop word. Its stem will not do: "doing" and "do" share one.
func stopKey(stop form) key { return textKey(kindStop, stop.text) }

// A phrase is the last stem read, from which the next pair starts.
type phrase struct{ last key }

// pairs yields the pairs that end in w. They step over stop words, so that
// "retry a write" and "retry writes" have the same.
func (p *phrase) pairs(t token, w *word) iter.Seq[key] {
	return func(yield func(key) bool) {
		if t.joint == jointBreak {
			p.last = 0
		}
		for _, part := range w.parts {
			if part.stop {
				continue
			}
			if p.last != 0 && !yield(pairKey(p.last, part.key)) {
				return
			}
			p.last = part.key
		}
	}
}
