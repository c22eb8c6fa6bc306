package markdown

import "strings"

const (
	wrapperNames   = "article aside center details div figcaption figure footer header main nav section summary template "
	structureNames = "blockquote caption dd dl dt h1 h2 h3 h4 h5 h6 li ol p pre table tbody td tfoot th thead tr ul "
	inlineNames    = "a abbr audio b big br button cite code col colgroup del dfn em font hr i iframe img input ins kbd label mark " +
		"picture q s samp script small source span strike strong style sub sup svg tt u var video wbr"
)

var (
	// wrappers are the HTML elements that only hold other content.
	wrappers      = setOf(wrapperNames)
	blockElements = setOf(wrapperNames + structureNames)
	elements      = setOf(wrapperNames + structureNames + inlineNames)

	calloutKinds = setOf("attention caution check danger error example hint important info note success tip warning")
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
