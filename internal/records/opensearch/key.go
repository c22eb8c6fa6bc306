package opensearch

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"strings"

	"github.com/dowser-search/dowser/internal/records"
)

// A key is a document's _id: a hash of its record's id, followed by a hash of its
// whole row. Writing a row twice therefore has the same effect as writing it once.
type key [len(idHash{}) + 12]byte

// idHash is the part of a key that the rows of one id share.
type idHash [6]byte

// buckets is how many parts an index is divided into, to compare it with its source.
// It is the highest power of two under the 65,535 that an aggregation may have.
const buckets = 1 << 15

func hashID(id string) idHash {
	sum := sha256.Sum256([]byte(id))
	return idHash(sum[:])
}

func (h idHash) bucket() int { return int(binary.BigEndian.Uint16(h[:]) % buckets) }

func keyOf(id string, r packedRow) (k key) {
	prefix, sum := hashID(id), sha256.Sum256(r)
	copy(k[:], prefix[:])
	copy(k[len(prefix):], sum[:])
	return k
}

func (k key) idHash() idHash { return idHash(k[:]) }
func (k key) bucket() int    { return k.idHash().bucket() }

// checksum returns a number that is small enough for OpenSearch to add up exactly. The index's random
// name salts it, so nobody can craft an edit that leaves a sum as it was.
func (k key) checksum(i index) int64 {
	var buf [256]byte
	sum := sha256.Sum256(append(append(buf[:0], k[:]...), i...))
	return int64(binary.BigEndian.Uint32(sum[:]))
}

// longestOrder is how many bytes of a row's order count. It is a judgement: enough for a title of 500 letters and its id.
const longestOrder = 1 << 10

// order returns the keyword that sorts the rows of one grade. It ends in a hash of the row, so no two are equal.
func (k key) order(r *records.Record) string {
	order := r.AppendOrder(make([]byte, 0, 256))
	order = binary.BigEndian.AppendUint32(append(order[:min(len(order), longestOrder)], 0), r.Tiebreak())
	order = append(order, k[len(idHash{}):][:8]...)
	// A keyword must be UTF-8. Taking each byte as a character keeps their order.
	var text strings.Builder
	text.Grow(2 * len(order))
	for _, b := range order {
		text.WriteRune(rune(b))
	}
	return text.String()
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
