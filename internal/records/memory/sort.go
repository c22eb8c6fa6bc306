package memory

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/dowser-search/dowser/internal/runner"
)

// sort puts rows in the order of their sort keys. It partitions them around the median of a
// sample, as quicksort would, until each core has a part of its own to sort.
func (b *builder) sort(rows []pendingRow, cores int) {
	const sampleSize = 255 // a judgement: large enough to split the rows about evenly
	if cores < 2 || len(rows) < 16*sampleSize {
		slices.SortFunc(rows, b.compare)
		return
	}
	sample := make([]pendingRow, sampleSize)
	for i := range sample {
		sample[i] = rows[i*(len(rows)/sampleSize)]
	}
	slices.SortFunc(sample, b.compare)
	lower := 0
	for i := range rows {
		if b.compare(rows[i], sample[sampleSize/2]) < 0 {
			rows[i], rows[lower] = rows[lower], rows[i]
			lower++
		}
	}
	var half runner.Group
	half.Go(func() { b.sort(rows[:lower], cores/2) })
	b.sort(rows[lower:], cores-cores/2)
	half.Wait()
}

func (b *builder) compare(x, y pendingRow) int {
	if x.keyPrefix != y.keyPrefix {
		return cmp.Compare(x.keyPrefix, y.keyPrefix)
	}
	return cmp.Or(bytes.Compare(b.chunks[x.chunk][x.at:x.rowAt], b.chunks[y.chunk][y.at:y.rowAt]), cmp.Compare(x.contentHash, y.contentHash))
}
