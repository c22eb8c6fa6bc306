// Package opensearch keeps records in an OpenSearch cluster: a Store for
// `dowser sync` to write to, and a Backend for `dowser serve` to search.
//
// Each row is one document, named by a hash of its content. Dowser folds the
// text, and OpenSearch only cuts it into overlapping n-grams. Scope, tiers and
// cap are all inside the query, and no score depends on term statistics, so one
// organization's rows never move another's answers.
//
// Take a member of the organization 7 who types "Samuel". Dowser folds that to "samuel", and
// sends one search, the survey. It is filtered by the facet org_id 7, and looks up only plain terms:
//
//	may hold the word    samu and muel in gram
//	may have a typo      samuel, amuel, smuel and so on in near
//	may have a grade     the keyword samuel in whole, or Esamuel in opening, where E marks the title's start
//
// A row scores by the best grade that it may have, and the larger rank, then the shorter title, wins a tie.
// The eleven best rows come back packed in a doc value, and Dowser grades them by the rules of package records.
// That is the answer if they are all that may match, or if they are as good as their scores said.
//
// Otherwise further round trips ask for the grades that are still in doubt, with clauses that match exactly,
// such as the phrase sam-amu-mue-uel in title. Long text is searched only while places are free.
//
//	layout.go    the names of indexes, and their mapping
//	document.go  a row as a document, with key.go for its id and packedrow.go for its payload
//	query.go     a query and a scope as clauses, with close.go for close matches
//	survey.go    the first search, with hints.go for its terms
//	answer.go    which clauses follow it, and the answer that it makes of the replies
//	read.go      the rows of one id
//	backend.go   several categories' searches in one round trip
//	store.go     Replace and Update, by way of patch.go, difference.go, rebuild.go and publish.go
//	sync.go      a feed run into a store, with state.go for what it tells `dowser serve`
package opensearch
