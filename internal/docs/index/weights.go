package index

import "math"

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
	// textHalf is the count in a text of average length that earns half of the text's worth.
	textHalf float32
	// textLength is how far a longer text needs a higher count: BM25's b.
	textLength float32
	// half is the sum that earns half the full impact.
	half float32
}

var (
	wordRecipe = recipe{
		worth:    tally{fieldText: 1, fieldHeading: 1.2, fieldTerm: 0.3, fieldLink: 0.6, fieldAncestor: 0.5, fieldTitle: 0.7, fieldID: 0.3, fieldKeyword: 0.3, fieldPath: 0.3},
		textHalf: 1.2, textLength: 0.6, half: 1.5,
	}
	pageRecipe = recipe{
		worth:    tally{fieldText: 1, fieldHeading: 0.3, fieldTerm: 0.1, fieldLink: 0.3, fieldTitle: 0.8, fieldID: 0.1, fieldKeyword: 0.2, fieldPath: 0.4},
		textHalf: 2, textLength: 0.6, half: 1.5,
	}
	nameRecipe = recipe{
		worth: tally{fieldHeading: 1.2, fieldTerm: 0.8, fieldLink: 0.8, fieldTitle: 0.4, fieldID: 0.8, fieldKeyword: 0.5},
		half:  1.5,
	}
	nameHalf  float32 = 0.4
	nameBytes float32 = 25
)

// impact returns 0 to 1. length is that of the text, as a multiple of the average.
func (r *recipe) impact(t *tally, length float32) float32 {
	var sum float32
	for f, count := range t {
		if count == 0 {
			continue
		}
		half := nameHalf
		if field(f) == fieldText {
			half = r.textHalf * (1 - r.textLength + float32(r.textLength*length))
		}
		sum += r.worth[f] * count / (count + half)
	}
	return min(1, sum/(sum+r.half)*1.4)
}

// brevity weighs a word by the length of the name that holds it: it says more of a short one.
func brevity(f field, text string) float32 {
	if f == fieldText {
		return 1
	}
	return nameBytes / (nameBytes + float32(len(text)))
}

// What each key of a query counts for, beside the stem of a plain word.
var (
	exactWeight      float32 = 0.15
	sigilWeight      float32 = 1.2
	pairWeight       float32 = 0.25
	partWeight       float32 = 0.25
	joinWeight       float32 = 0.2
	stopWeight       float32 = 0.2
	nameWeight       float32 = 0.4
	exactNameWeight  float32 = 0.2
	synonymWeight    float32 = 0.8
	completionWeight float32 = 0.7
	// A last word that the pages hold as it is was more likely finished.
	needlessCompletionWeight float32 = 0.1
	pageWeight               float32 = 0.5
	nameShare                float32 = 1
)

var idfPower, priorWeight, diversity, firstPrior, pagePair, textPrior float32 = 1, 0.03, 0.03, 0.02, 0.1, 0.03

// rarity is BM25's inverse document frequency, for a key in n of total sections or pages.
func rarity(n, total int) float32 {
	return float32(math.Pow(math.Log(1+(float64(total-n)+0.5)/(float64(n)+0.5)), float64(idfPower)))
}
