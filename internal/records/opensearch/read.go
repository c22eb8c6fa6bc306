package opensearch

import (
	"context"
	"fmt"

	"github.com/dowser-search/dowser/internal/records"
)

var _ records.Reader = (*Backend)(nil)

// Read implements records.Reader.
func (b *Backend) Read(ctx context.Context, r *records.Read) ([]records.Record, error) {
	category, matching := b.categories[r.Category], hasID(r.ID)
	if !r.Scope.All {
		matching = allOf(matching, inScope(r.Scope))
	}
	var reading *recordRead
	err := b.run(ctx, newJob(category, func() exchange {
		reading = &recordRead{read: r, matching: matching, size: laterPage(category.hasLongText)}
		return reading
	}))[0]
	if err != nil {
		return nil, err
	}
	return reading.rows, nil
}

// A recordRead pages through the rows of one id.
type recordRead struct {
	read     *records.Read
	matching clause
	size     int
	// after is the `order` of the last row so far.
	after string
	ended bool
	rows  []records.Record
}

func (r *recordRead) searches() int {
	if r.ended {
		return 0
	}
	return 1
}

func (r *recordRead) appendSearch(dst []byte, _ int) []byte {
	return fmt.Appendf(appendRowsOnly(append(dst, '{'), true), `,%s}`, page(r.matching, r.size, r.after))
}

func (r *recordRead) take(replies []searchReply) error {
	rows, err := replies[0].records()
	if err != nil {
		return err
	}
	for _, row := range rows {
		if row.ID == r.read.ID && row.In(r.read.Scope) {
			r.rows = append(r.rows, row)
		}
	}
	r.ended = len(rows) < r.size
	if !r.ended {
		last := &rows[len(rows)-1]
		r.after = keyOf(last.ID, appendRow(nil, last)).order(last)
	}
	return nil
}
