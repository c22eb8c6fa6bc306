package posting

import "golang.org/x/sys/cpu"

func unpack(b *block, gaps *packedBlock, width int, first uint32) {
	if cpu.X86.HasAVX2 {
		unpackAVX2(b, gaps, width, first)
	} else {
		unpackPlainly(b, gaps, width, first)
	}
}

func retain(b *block, last uint32, rows []uint32, kept, tested int) (_, _ int) {
	if cpu.X86.HasAVX2 {
		return retainAVX2(b, last, rows, kept, tested)
	}
	return retainPlainly(b, last, rows, kept, tested)
}

//go:noescape
func unpackAVX2(b *block, gaps *packedBlock, width int, first uint32)

//go:noescape
func retainAVX2(b *block, last uint32, rows []uint32, kept, tested int) (nowKept, nowTested int)
