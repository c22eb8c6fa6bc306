package memory

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/dowser-search/dowser/internal/runner/heap"
)

// useHugePages asks Linux to back the arrays that searches read with 2 MiB pages, because
// scattered reads of small pages mostly miss the TLB. It does nothing in a program that embeds
// Dowser, whose heap is not ours to rearrange.
func (s *segment) useHugePages() {
	if !heap.Tuned() {
		return
	}
	collapse(unsafe.Slice(unsafe.StringData(s.rows), len(s.rows)))
	collapse(s.offsets)
	collapse(s.bloom)
	collapse(s.postings.data)
	collapse(s.postings.starts)
}

// collapse asks for huge pages for the part of an array that is aligned to whole ones.
func collapse[T byte | uint16 | uint32 | uint64](array []T) {
	const hugePage = 2 << 20
	start := unsafe.Pointer(unsafe.SliceData(array))
	bytes := unsafe.Slice((*byte)(start), len(array)*int(unsafe.Sizeof(array[0])))
	skip := int(-uintptr(start) % hugePage) // the bytes before the first boundary
	if len(bytes) >= skip+hugePage {
		whole := (len(bytes) - skip) / hugePage * hugePage
		// An error is harmless: this is only advice, which kernels before 6.1 do not know.
		_ = unix.Madvise(bytes[skip:skip+whole], unix.MADV_COLLAPSE)
	}
}
