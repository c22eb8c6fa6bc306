package world

import (
	"math/rand/v2"
	"strconv"
	"strings"
)

// A Writer makes one row's text at each call.
type Writer struct {
	Name  string
	Write func() string
}

// Writers returns kinds of long text of about this many bytes, each hard for an index in its own way.
func (w *World) Writers(bytes int) []Writer {
	vocabulary := w.names.words(scripts[0], 50_000)
	accented := w.names.words(scripts[1], 50_000)
	sentence := func(word func() string) string {
		words := make([]string, 4+w.random.IntN(16))
		for i := range words {
			words[i] = strings.ToLower(word())
		}
		return word() + " " + strings.Join(words, " ") + pick(w.random, []string{". ", ". ", "? ", ".\n\n"})
	}
	natural := func() string { return sentence(func() string { return zipf(w.random, vocabulary, 2) }) }
	canned := make([]string, 300)
	for i := range canned {
		canned[i] = natural()
	}
	fill := func(piece func() string) func() string {
		return func() string {
			var text strings.Builder
			for text.Len() < bytes {
				text.WriteString(piece())
			}
			return text.String()
		}
	}
	return []Writer{
		{"50,000 words, Zipf-distributed", fill(natural)},
		{"the same with many accents", fill(func() string { return sentence(func() string { return zipf(w.random, accented, 2) }) })},
		{"5,000 words, evenly", fill(func() string { return sentence(func() string { return pick(w.random, vocabulary[:5000]) }) })},
		{"30 words, evenly", fill(func() string { return sentence(func() string { return pick(w.random, vocabulary[:30]) }) })},
		{"300 canned sentences", fill(func() string { return pick(w.random, canned) })},
		{"one word 49 times, then another", fill(func() string { return strings.Repeat("the ", 49) + "end " })},
	}
}

// TitleWriters returns kinds of title that share a long start.
func (w *World) TitleWriters() []Writer {
	const start = "Subscription renewal for Enterprise plan, invoice "
	n := 0
	next := func() string {
		n++
		return strconv.Itoa(n)
	}
	return []Writer{
		{"a sentence and a number", func() string { return start + next() }},
		{"a sentence and a name", func() string { return start + w.NewUser().Title }},
		{"a number padded with zeros", func() string {
			number := next()
			return "INV-2026-" + strings.Repeat("0", 14-len(number)) + number
		}},
		{"a start that recurs", func() string {
			return "Order update: order " + pick(w.random, []string{"updated", "update pending", "upheld"}) + " " + next()
		}},
	}
}

// NearMisses returns n queries that the texts hold, or all but hold.
func NearMisses(seed uint64, texts []string, n int) []string {
	const longest = 200
	r := rand.New(rand.NewPCG(seed, 1))
	queries := make([]string, n)
	for i := range queries {
		all := strings.FieldsFunc(strings.ToLower(pick(r, texts)), func(c rune) bool { return c == ' ' || c == '-' || c == '\n' })
		from := r.IntN(len(all))
		words := all[from:min(from+1+r.IntN(8), len(all))]
		query := []rune(strings.Join(words, " "))
		switch at := r.IntN(len(query)); i % 8 {
		case 0: // as it is
		case 1: // cut at both ends
			query = query[at:min(at+2+r.IntN(20), len(query))]
		case 2: // two letters
			query = query[at:min(at+2, len(query))]
		case 3:
			query = []rune(mistype(r, query))
		case 4: // in another order
			r.Shuffle(len(words), func(a, b int) { words[a], words[b] = words[b], words[a] })
			query = []rune(strings.Join(words, " "))
		case 5: // words from all over the text
			query = query[:0]
			for range 2 + r.IntN(12) {
				query = append(query, []rune(pick(r, all)+" ")...)
			}
		case 6:
			query = []rune(strings.Repeat(words[0]+" ", 2+r.IntN(50)))
		default:
			query = []rune(strings.Repeat(string(query[at]), 2+r.IntN(16)))
		}
		queries[i] = string(query[:min(len(query), longest)])
	}
	return queries
}
