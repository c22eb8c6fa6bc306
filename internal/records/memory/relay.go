package memory

import (
	"slices"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/runner"
)

// A parcel is full at either of these. They are judgements.
const parcelRows, parcelBytes = 2048, 1 << 20

// relay calls take for each row, in order, on another goroutine. Reading a source and folding its rows take about as long as each other.
func relay(rows records.Rows, take func(*records.Record)) error {
	var taker runner.Group
	defer taker.Wait()
	filling, taking := new(parcel), new(parcel)
	for rec, err := range rows {
		if err != nil {
			return err
		}
		if filling.add(rec); filling.isFull() {
			taker.Wait()
			filling, taking = taking, filling
			taker.Go(func() { taking.empty(take) })
		}
	}
	taker.Wait()
	filling.empty(take)
	return nil
}

// A parcel holds copies of some records, since a source may reuse a record's slices.
type parcel struct {
	rows  []records.Record
	bytes int
}

func (p *parcel) add(rec *records.Record) {
	p.rows = slices.Grow(p.rows, 1)[:len(p.rows)+1]
	to := &p.rows[len(p.rows)-1]
	*to = records.Record{
		Card: rec.Card, Rank: rec.Rank,
		Search: append(to.Search[:0], rec.Search...), Codes: append(to.Codes[:0], rec.Codes...),
		LongText: append(to.LongText[:0], rec.LongText...), Facets: append(to.Facets[:0], rec.Facets...),
	}
	p.bytes += len(rec.Title) + len(rec.Subtitle) + len(rec.Metadata)
	for _, cells := range [...][]records.Cell{rec.LongText, rec.Facets} {
		for _, cell := range cells {
			p.bytes += len(cell.Value)
		}
	}
	for _, values := range [...][]string{rec.Search, rec.Codes} {
		for _, value := range values {
			p.bytes += len(value)
		}
	}
}

func (p *parcel) isFull() bool { return len(p.rows) == parcelRows || p.bytes >= parcelBytes }

func (p *parcel) empty(take func(*records.Record)) {
	for i := range p.rows {
		take(&p.rows[i])
	}
	p.rows, p.bytes = p.rows[:0], 0
}
