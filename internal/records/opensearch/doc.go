// Package opensearch keeps records in an OpenSearch cluster: a Store for
// `dowser sync` to write to, and a Backend for `dowser serve` to search.
//
// Each row is one document, named by a hash of its content. Dowser folds the
// text, and OpenSearch only cuts it into overlapping trigrams. Scope, tiers and
// cap are all inside the query, and no score depends on term statistics, so one
// organization's rows never move another's answers.
//
// Take a member of the organization 7 who types "Samuel". Dowser folds that to
// "samuel", and sends one search that is filtered by scope 7, with a clause for
// each tier:
//
//	exact      the keyword "samuel" in whole_text
//	prefix     the phrase Asa-sam-amu-mue-uel in text, where A marks a value's start
//	substring  the phrase sam-amu-mue-uel in text
//
// A fourth clause finds close matches. A row scores by the best clause that it
// matches, and the shorter title wins a tie. The eleven best rows come back
// packed in a doc value, and Dowser grades them again by the rules of package
// records. Only if none matches does a second round trip allow for a typo.
//
//	layout.go    the names of indexes, and their mapping
//	document.go  a row as a document, with key.go for its id and packedrow.go for its payload
//	query.go     a query as clauses
//	answer.go    which clauses a search sends, and the answer that it makes of the replies
//	backend.go   several categories' searches in one round trip
//	store.go     Replace and Update, by way of patch.go and rebuild.go
//	sync.go      a feed run into a store, with state.go for what it tells `dowser serve`
package opensearch
