package records

// Query is a search text, prepared once for all categories.
type Query struct {
	// Typed is the text as it came, trimmed.
	Typed string
	// Text is Typed folded. It has at least two characters.
	Text string
	// Code is the letters and digits of Text, or empty where under two remain.
	Code string
	// Words is what close matches look for; empty where there can be none.
	Words []Word
}

// Word is a space-separated part of a query, folded and without apostrophes.
type Word struct {
	Text string
	// Code is as in Query.
	Code string
	// Typo is set where the word may be mistyped: it is four or more letters and nothing else.
	Typo bool
}
