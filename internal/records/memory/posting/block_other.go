//go:build !amd64

package posting

func unpack(b *block, gaps *packedBlock, width int, first uint32) {
	unpackPlainly(b, gaps, width, first)
}

func retain(b *block, last uint32, rows []uint32, kept, tested int) (_, _ int) {
	return retainPlainly(b, last, rows, kept, tested)
}
