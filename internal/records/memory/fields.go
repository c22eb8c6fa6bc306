package memory

import "encoding/binary"

// fields is strings encoded one after another. Each has one of two forms:
//
//	varint(2*length)    bytes             a literal
//	varint(2*length+1)  varint(offset)    a reference to earlier bytes
type fields string

// appendField appends a literal field.
func appendField[S ~string | []byte](dst []byte, value S) []byte {
	return append(binary.AppendUvarint(dst, 2*uint64(len(value))), value...)
}

// appendReference appends a field whose bytes are already at this offset.
func appendReference(dst []byte, offset, length int) []byte {
	return binary.AppendUvarint(binary.AppendUvarint(dst, 2*uint64(length)+1), uint64(offset))
}

// field decodes the field that starts at an offset, and returns the offset of the next.
func (f fields) field(at int) (value string, next int) {
	header, at := f.varint(at)
	length := header >> 1
	if header&1 == 0 {
		return string(f[at : at+length]), at + length
	}
	offset, next := f.varint(at)
	return string(f[offset : offset+length]), next
}

// varint is binary.Uvarint for a string that is known to be well formed.
func (f fields) varint(at int) (value, next int) {
	for shift := 0; ; shift += 7 {
		b := f[at]
		value, at = value|int(b&0x7f)<<shift, at+1
		if b < 0x80 {
			return value, at
		}
	}
}
