package opensearch

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"unicode/utf8"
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

// rank orders a tier: the shorter title first, then by hash, so that every replica gives the same ten.
func (k key) rank(title string) int64 {
	return int64(min(utf8.RuneCountInString(title), 255))<<55 | int64(binary.BigEndian.Uint64(k[len(idHash{}):])>>9)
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
