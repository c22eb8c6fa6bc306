package heap

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// UseHugePages asks Linux to back an array with 2 MiB pages, as far as it is aligned to whole
// ones, because scattered reads of small pages mostly miss the TLB.
func UseHugePages[T any](array []T) {
	const hugePage = 2 << 20
	start := unsafe.Pointer(unsafe.SliceData(array))
	bytes := unsafe.Slice((*byte)(start), len(array)*int(unsafe.Sizeof(array[0])))
	skip := int(-uintptr(start) % hugePage) // the bytes before the first boundary
	if Tuned() && len(bytes) >= skip+hugePage {
		whole := (len(bytes) - skip) / hugePage * hugePage
		// An error is harmless: this is only advice, which kernels before 6.1 do not know.
		_ = unix.Madvise(bytes[skip:skip+whole], unix.MADV_COLLAPSE)
	}
}
