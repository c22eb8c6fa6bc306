package memory

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// useHugePages asks Linux to back what searches read with 2 MiB pages. Their
// reads are scattered, and with small pages nearly each one misses the TLB.
func (s *segment) useHugePages() {
	collapse(unsafe.Slice(unsafe.StringData(s.rows), len(s.rows)))
	collapse(s.offsets)
	collapse(s.filter)
	collapse(s.postings.data)
	collapse(s.postings.starts)
}

func collapse[T byte | uint16 | uint32 | uint64](array []T) {
	const hugePage = 2 << 20
	start := unsafe.Pointer(unsafe.SliceData(array))
	bytes := unsafe.Slice((*byte)(start), len(array)*int(unsafe.Sizeof(array[0])))
	if skip := int(-uintptr(start) % hugePage); len(bytes) >= skip+hugePage {
		// It is only advice, which kernels before 6.1 do not know.
		_ = unix.Madvise(bytes[skip:][:(len(bytes)-skip)&^(hugePage-1)], unix.MADV_COLLAPSE)
	}
}
