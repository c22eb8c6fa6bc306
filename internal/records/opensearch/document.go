package opensearch

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dowser-search/dowser/internal/records"
)

// start goes before each value in a gram field, which makes a prefix one more
// substring. Folded text has no capitals, so nobody can type it.
const start = "A"

// longestTerm is well under Lucene's limit, and over any word that a query can fold to.
const longestTerm = 8 << 10

// A row is a record as the cluster hands it back, parted by bytes that UTF-8 never uses.
type row []byte

const (
	endOfField = "\xff"
	endOfItem  = "\xfe"
	rowFields  = 8
)

var errBadRow = errors.New("OpenSearch sent a document that Dowser did not write")

func appendRow(dst row, r *records.Record) row {
	for _, field := range [...]string{r.ID, r.Title, r.Subtitle, r.Metadata, r.Link} {
		dst = append(append(dst, field...), endOfField...)
	}
	for _, list := range [...][]string{r.Search, r.Codes, r.Scope} {
		for _, item := range list {
			dst = append(append(dst, item...), endOfItem...)
		}
		dst = append(dst, endOfField...)
	}
	return dst
}

// UnmarshalText reads a doc value, whose base64 OpenSearch may not pad.
func (r *row) UnmarshalText(text []byte) (err error) {
	*r, err = base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(text, "="))
	return err
}

func (r row) record() (*records.Record, error) {
	f := splitAfterEach(string(r), endOfField)
	if len(f) != rowFields {
		return nil, errBadRow
	}
	return &records.Record{
		Card:   records.Card{ID: f[0], Title: f[1], Subtitle: f[2], Metadata: f[3], Link: f[4]},
		Search: splitAfterEach(f[5], endOfItem), Codes: splitAfterEach(f[6], endOfItem), Scope: splitAfterEach(f[7], endOfItem),
	}, nil
}

func splitAfterEach(s, end string) []string {
	parts := strings.Split(s, end)
	return parts[:len(parts)-1]
}

// A key names a document: a hash of its record's id, then one of its whole row.
// Writing a row twice is therefore writing it once.
type key [len(owner{}) + 12]byte

// owner is the part of a key that the rows of one id share.
type owner [6]byte

// buckets is how many parts an index is compared in. An aggregation may have 65,535.
const buckets = 1 << 15

func ownerOf(id string) owner {
	sum := sha256.Sum256([]byte(id))
	return owner(sum[:])
}

func (o owner) bucket() int { return int(binary.BigEndian.Uint16(o[:]) % buckets) }

func keyOf(id string, r row) (k key) {
	who, sum := ownerOf(id), sha256.Sum256(r)
	copy(k[copy(k[:], who[:]):], sum[:])
	return k
}

func (k key) owner() owner { return owner(k[:]) }
func (k key) bucket() int  { return k.owner().bucket() }

// checksum is small enough for OpenSearch to add up exactly. The index's random
// name salts it, so nobody can craft an edit that leaves a sum as it was.
func (k key) checksum(i index) int64 {
	var buf [256]byte
	sum := sha256.Sum256(append(append(buf[:0], k[:]...), i...))
	return int64(binary.BigEndian.Uint32(sum[:]))
}

// rank orders a tier: the shorter title first, then by hash, so that every replica gives the same ten.
func (k key) rank(title string) int64 {
	return int64(min(utf8.RuneCountInString(title), 255))<<55 | int64(binary.BigEndian.Uint64(k[len(owner{}):])>>9)
}

func (k key) appendText(dst []byte) []byte { return base64.RawURLEncoding.AppendEncode(dst, k[:]) }

// UnmarshalText reads a document's _id.
func (k *key) UnmarshalText(text []byte) error {
	raw, err := base64.RawURLEncoding.AppendDecode(nil, text)
	if err != nil || len(raw) != len(k) {
		return errBadRow
	}
	*k = key(raw)
	return nil
}

// term is how a value is spelt in a keyword field: as it is, or hashed if it is long.
func term(value string) string {
	const longest = 40 // shorter than a hash, so the two kinds never meet
	if len(value) <= longest {
		return value
	}
	sum := sha256.Sum256([]byte(value))
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

func appendDocument(dst []byte, r *records.Record, packed row, k key, i index) []byte {
	var text, code, loose, words []string
	folded := r.Text()
	for kind, value := range folded.Values() {
		text = append(text, value)
		if kind == records.BareCode {
			code = append(code, value)
		} else if strings.Contains(value, "'") {
			loose = append(loose, strings.ReplaceAll(value, "'", ""))
		}
	}
	for word := range folded.WithoutApostrophes().WholeWords() {
		if len(word) <= longestTerm {
			words = append(words, word)
		}
	}
	dst = appendQuoted(append(dst, `{"id":`...), term(r.ID))
	dst = appendField(dst, "scope", r.Scope, term)
	dst = appendField(dst, "text", text, marked)
	dst = appendField(dst, "whole_text", text, term)
	dst = appendField(dst, "code", code, marked)
	dst = appendField(dst, "whole_code", code, term)
	dst = appendField(dst, "loose", loose, asItIs)
	dst = appendField(dst, "word", words, asItIs)
	dst = strconv.AppendInt(append(dst, `,"rank":`...), k.rank(r.Title), 10)
	dst = strconv.AppendInt(append(dst, `,"bucket":`...), int64(k.bucket()), 10)
	dst = strconv.AppendInt(append(dst, `,"checksum":`...), k.checksum(i), 10)
	dst = base64.StdEncoding.AppendEncode(append(dst, `,"row":"`...), packed)
	return append(dst, `"}`...)
}

func marked(value string) string { return start + value }
func asItIs(value string) string { return value }

func appendField(dst []byte, name string, values []string, spell func(string) string) []byte {
	if len(values) == 0 {
		return dst
	}
	return appendList(append(append(append(dst, `,"`...), name...), `":`...), values, spell)
}

func appendList(dst []byte, values []string, spell func(string) string) []byte {
	dst = append(dst, '[')
	for i, value := range values {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendQuoted(dst, spell(value))
	}
	return append(dst, ']')
}
