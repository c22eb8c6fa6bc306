package index

import (
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/turkish"

	"github.com/dowser-search/dowser/internal/docs"
)

// A stemmer is one language's Snowball algorithm.
type stemmer func(*snowballstem.Env) bool

var stemmers = map[string]stemmer{
	"da": danish.Stem, "de": german.Stem, "es": spanish.Stem, "fi": finnish.Stem,
	"fr": french.Stem, "it": italian.Stem, "nb": norwegian.Stem, "nl": dutch.Stem,
	"no": norwegian.Stem, "pt": portuguese.Stem, "ru": russian.Stem, "sv": swedish.Stem,
	"tr": turkish.Stem,
}

// stemmerFor picks the language of the first page. An index has one stemmer,
// since a query seldom says what language it is in.
func stemmerFor(pages []docs.Page) stemmer {
	if len(pages) > 0 {
		if stem, ok := stemmers[primaryLanguage(pages[0].Language)]; ok {
			return stem
		}
	}
	return english.Stem
}

func (stem stemmer) key(folded string) key {
	env := snowballstem.NewEnv(folded)
	stem(env)
	return textKey(kindStem, env.Current())
}

// primaryLanguage returns the pt of pt-BR.
func primaryLanguage(tag string) string {
	if i := strings.IndexAny(tag, "-_"); i >= 0 {
		tag = tag[:i]
	}
	return strings.ToLower(tag)
}

// stopWords are the function words of English. On their own they are indexed only in headings and
// defined terms.
var stopWords = func() map[string]bool {
	set := make(map[string]bool)
	for word := range strings.FieldsSeq(`
		a an the this that these those some any all each both such
		i me my we our you your he his she her it its they them their
		i'm i've i'd i'll we're we've you're you've they're
		what which who whom whose when where why how there here
		am is are was were be been being do does did doing have has had having
		can could shall should will would may might must
		not no isn't aren't wasn't don't doesn't didn't can't cannot won't shouldn't
		and or but if then else than so as because while also very too just
		of to in into on onto at by for from with without about via`) {
		set[word] = true
	}
	return set
}()
