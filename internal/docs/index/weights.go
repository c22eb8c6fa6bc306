package index

import "math"

// The numbers in this file were fitted to judged manuals: docs/relevance.md has the method.

// A field is where in a section, or around it, a hit lies.
type field uint8

const (
	fieldText     field = iota
	fieldHeading        // its own
	fieldTerm           // a name that it defines
	fieldLink           // the text of a link to it
	fieldAncestor       // the page's title, or a heading above it
	fieldTitle          // the page's title once more, for its first section

	// The fields from here on raise a section that matches, but make none match.

	fieldID      // an id inside it
	fieldKeyword // the page's description, for its first section
	fieldPath    // the page's path, likewise
	fields
)

func (f field) matches() bool { return f < fieldID }

// A tally sums the weights of a key's hits in each field of a section or page.
type tally [fields]float32

// A recipe turns a tally into an impact. Each field's evidence levels off by
// itself, so that no number of mentions outweighs a heading; then so does their sum.
type recipe struct {
	worth tally
	// textHalf is the count that earns half the text's worth, at average length: BM25's k1.
	textHalf float32
	// sumHalf is the sum that earns half the full impact.
	sumHalf float32
}

var (
	wordRecipe = recipe{textHalf: 1.2, sumHalf: 1.5, worth: tally{
		fieldText: 1, fieldHeading: 1.2, fieldTerm: 0.25, fieldLink: 0.4, fieldAncestor: 1,
		fieldTitle: 0.7, fieldID: 0.3, fieldKeyword: 0.9, fieldPath: 0.3,
	}}
	pageRecipe = recipe{textHalf: 2.5, sumHalf: 1.5, worth: tally{
		fieldText: 1, fieldHeading: 0.2, fieldLink: 0.3, fieldTitle: 1.5, fieldKeyword: 0.2, fieldPath: 0.4,
	}}
	nameRecipe = recipe{sumHalf: 1.2, worth: tally{
		fieldHeading: 2.2, fieldTerm: 1, fieldLink: 0.8, fieldTitle: 0.4, fieldID: 0.8, fieldKeyword: 1.2,
	}}
)

const (
	// lengthEffect is how far a longer text needs a higher count: BM25's b.
	lengthEffect = 0.6
	// nameHalf is textHalf for the other fields.
	nameHalf = 0.4
	// partHit is what a word counts for inside an identifier.
	partHit = 0.25
)

// impact returns 0 to 1. length is that of the text, as a multiple of the average.
// Each float32() forbids a fused multiply-add, which would make artefacts differ between processors.
func (r *recipe) impact(t *tally, length float32) float32 {
	var sum float32
	for f, count := range t {
		if count == 0 {
			continue
		}
		half := float32(nameHalf)
		if field(f) == fieldText {
			half = float32(r.textHalf * (1 - lengthEffect + float32(lengthEffect*length)))
		}
		sum += r.worth[f] * count / (count + half)
	}
	return sum / (sum + r.sumHalf)
}

// brevity weighs a word by the length of the name that holds it: it says more of a short one.
func brevity(f field, text string) float32 {
	const halfAt = 25 // bytes
	if f == fieldText {
		return 1
	}
	return halfAt / (halfAt + float32(len(text)))
}

// standing scales all of a section's impacts: up for a page that others link
// to, for its opening, and for prose, which is told from lists by its stop words.
func standing(linkingPages int, isFirst bool, stopShare float32) float32 {
	s := 1 + 0.08*float32(linkingPages)/float32(linkingPages+3) + min(stopShare, 0.3)/4
	if isFirst {
		s += 0.04
	}
	return s
}

// What each key of a query counts for, beside the stem of a plain word.
const (
	exactWeight      = 0.15
	sigilWeight      = 1.2 // the exact spelling of --force or $ref, which nobody types by chance
	pairWeight       = 0.25
	partWeight       = 0.5
	hyphenWeight     = 0.2 // resend, for re-send
	stopWeight       = 0.2
	pageWeight       = 0.6
	nameWeight       = 0.45
	exactNameWeight  = 0.2
	synonymWeight    = 0.8
	completionWeight = 0.7
	// A last word that the pages hold as it is was more likely finished.
	needlessCompletionWeight = 0.05
)

// joinedNameWeight is what defining file.uploaded counts for, as a share of all the query's other keys.
const joinedNameWeight = 0.25

// nameWorth is what a run of the query counts for as a name: its words' weight, the more as it nears the total.
func nameWorth(weight, total float32) float32 { return weight * (0.3 + 0.7*weight/total) }

// rarity is BM25's inverse document frequency, for a key in n of total sections.
func rarity(n, total int) float32 {
	return float32(math.Log(1 + (float64(total-n)+0.5)/(float64(n)+0.5)))
}
