package wire

import "sync"

// Buffer is room for a reply, which a later one may reuse.
type Buffer struct{ Bytes []byte }

var buffers = sync.Pool{New: func() any { return new(Buffer) }}

// NewBuffer returns an empty buffer.
func NewBuffer() *Buffer {
	b, _ := buffers.Get().(*Buffer)
	return b
}

// Release gives the buffer back.
func (b *Buffer) Release() {
	if cap(b.Bytes) <= 64<<10 { // One huge reply should not stay in memory.
		b.Bytes = b.Bytes[:0]
		buffers.Put(b)
	}
}
