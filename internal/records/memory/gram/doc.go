// Package gram finds the rows that may contain a text, by grams whose lengths fit the data.
//
// Grams of one fixed length suit no two tables. Three letters pick a few names out of a million,
// but every long message has nearly every trigram, and so does every title that starts with
// "Subscription renewal for". So an index first learns from a sample (learn.go) which grams are frequent,
// however long they are, and then keeps two kinds of list:
//
//   - One for each shortest rare gram: a gram that is rare, but that would be frequent without its first
//     character and also without its last. These are hashed into buckets, and a collision only adds candidates.
//   - One for each frequent gram that is much less frequent than its parts.
//
// Suppose that "mar", "mart" and "arta" are frequent, and that "marta" is not. A row with "marta" is
// in the lists of "mar" and "marta". If most rows with "mar" have "mart" too, that gets no list.
//
// Every query then has a short way to its answer. If it is rare it contains a shortest rare gram,
// whose list is short. If it is frequent, a good share of the rows in the list of one of its parts
// are matches, so ten are soon found. The idea is that of Cho and Rajagopalan's multigram index.
//
// Whether a gram has a list depends only on the gram, and not on what surrounds it. So a row has the
// lists of every substring of its text, and a sample that misleads can cost only time.
//
// The frequent grams are held as an automaton (model.go), which reads a text once and knows at each
// character the longest frequent gram that ends there. Rows (scan.go, invert.go) and queries (lookup.go) go through the same one.
package gram
