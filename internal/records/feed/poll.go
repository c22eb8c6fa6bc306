package feed

import (
	"context"
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"
	"time"

	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/sqldb"
	"github.com/dowser-search/dowser/internal/table"
)

const (
	pollInterval = time.Second
	// overlap is how long after stamping a row a transaction may commit and still be polled.
	overlap = 5 * time.Second
	// maxPollRows bounds a poll's memory. More changes than this are left to a full read.
	maxPollRows = 50_000
)

// poller applies the rows whose updated_at has moved.
//
// It asks for the stamps above the highest one that it saw an overlap ago. So
// no clocks are compared, a stamp may be any ordered value, and a million rows
// with one stamp drop out of the poll once the overlap has passed.
type poller struct {
	run     *sqlRun
	overrun chan<- struct{}
	plan    *plan
	reads   watchdog
	// marks holds the highest stamp at each recent poll, oldest first. The first is the cursor.
	marks []mark
	// sent holds a sum of the rows of each id in the last poll, which the overlap reads again.
	sent map[string]uint64
}

type mark struct {
	seen time.Time
	// stamp is nil where the table had none.
	stamp any
	// inclusive asks for this stamp too: at the start, a row may yet be given the same one.
	inclusive bool
}

func (r *sqlRun) newPoller(overrun chan<- struct{}) *poller {
	return &poller{run: r, overrun: overrun, reads: watchdog{least: r.patience}}
}

// begin sets the cursor, before the full read that the polls will add to.
func (p *poller) begin(ctx context.Context, plan *plan) error {
	p.plan = plan
	db := p.run.db
	highest := db.Verbatim("max(" + db.Quote(plan.stamp.Name) + ")")
	s := sqldb.Statement{SQL: fmt.Sprintf("select %s from %s where %s", highest, plan.from, db.NotFuture(plan.stamp))}
	var stamp any
	err := p.reads.scan(ctx, db, s, func(row []table.Value) bool {
		stamp = argument(row[0])
		return true
	})
	p.marks = []mark{{stamp: stamp, inclusive: true}, {seen: time.Now(), stamp: stamp}}
	return err
}

func (p *poller) follow(ctx context.Context) {
	failures := outage{log: p.run.log, what: "polling for changes"}
	for pause := time.Duration(0); sleep(ctx, pause); {
		start := time.Now()
		err := p.poll(ctx)
		took := time.Since(start)
		// A slow poll, as where the column has no index, leaves the database as long to rest.
		pause = max(pollInterval-took, min(took, overlap))
		failures.note(ctx, err)
	}
}

func (p *poller) poll(ctx context.Context) error {
	p.run.turn.Lock()
	defer p.run.turn.Unlock()
	start := time.Now()
	rows, highest, err := p.summarise(ctx, p.marks[0])
	if err == nil && rows > maxPollRows && p.marks[0].inclusive {
		p.marks = p.marks[1:]
		rows, highest, err = p.summarise(ctx, p.marks[0])
	}
	if err != nil {
		return err
	}
	if highest == nil {
		highest = p.marks[len(p.marks)-1].stamp
	}
	latest := mark{seen: time.Now(), stamp: highest}
	var changed map[string]*changedID
	if 0 < rows && rows <= maxPollRows {
		if changed, rows, err = p.read(ctx); err != nil {
			return err
		}
	}
	if rows > maxPollRows {
		p.marks, p.sent = []mark{latest}, nil
		select {
		case p.overrun <- struct{}{}:
		default:
		}
		return nil
	}
	if err := p.send(ctx, changed); err != nil {
		return err
	}
	p.marks = append(p.marks, latest)
	for len(p.marks) > 1 && start.Sub(p.marks[1].seen) >= overlap {
		p.marks = p.marks[1:]
	}
	return nil
}

// past completes a statement that ends in `where` with the condition that a row lies past the mark.
func (p *poller) past(m mark, statement, closing string) sqldb.Statement {
	db := p.run.db
	column := db.Quote(p.plan.stamp.Name)
	if m.stamp == nil {
		return sqldb.Statement{SQL: fmt.Sprintf("%s %s is not null%s", statement, column, closing)}
	}
	operator := ">"
	if m.inclusive {
		operator = ">="
	}
	return sqldb.Statement{SQL: fmt.Sprintf("%s %s %s %s%s", statement, column, operator, db.Param(1), closing), Args: []any{m.stamp}}
}

// summarise counts the rows past a mark, and finds their highest stamp. A stamp
// in the future does not count as highest, or it would hide every change until then.
func (p *poller) summarise(ctx context.Context, m mark) (rows int, highest any, err error) {
	db := p.run.db
	stamp := fmt.Sprintf("max(case when %s then %s end)", db.NotFuture(p.plan.stamp), db.Quote(p.plan.stamp.Name))
	s := p.past(m, fmt.Sprintf("select count(*), %s from %s where", db.Verbatim(stamp), p.plan.from), "")
	err = p.reads.scan(ctx, db, s, func(row []table.Value) bool {
		rows, _ = strconv.Atoi(row[0].Text)
		highest = argument(row[1])
		return true
	})
	return rows, highest, err
}

// argument keeps a number a number, since SQLite orders all numbers before all text.
func argument(v table.Value) any {
	if v.Kind == table.Null {
		return nil
	}
	if v.Kind == table.Number {
		if whole, err := strconv.ParseInt(v.Text, 10, 64); err == nil {
			return whole
		}
		if fraction, err := strconv.ParseFloat(v.Text, 64); err == nil {
			return fraction
		}
	}
	return v.Text
}

// changedID is all that one id has now.
type changedID struct {
	rows []records.Record
	sum  uint64
}

var sumSeed = maphash.MakeSeed()

// read fetches every row of each id that has one past the cursor, since a join
// gives an id several. It stops after one row more than maxPollRows.
func (p *poller) read(ctx context.Context) (changed map[string]*changedID, rows int, err error) {
	db, plan := p.run.db, p.plan
	columns := db.List(append(slices.Clip(plan.columns), plan.stamp))
	id := db.Quote(plan.columns[0].Name)
	s := p.past(p.marks[0], fmt.Sprintf("select %[1]s from %[2]s where %[3]s in (select %[3]s from %[2]s where", columns, plan.from, id), ")")
	changed = make(map[string]*changedID, len(p.sent))
	err = p.reads.scan(ctx, db, s, func(row []table.Value) bool {
		change := changed[row[0].Text]
		if change == nil {
			change = &changedID{}
			changed[row[0].Text] = change
		}
		change.sum += sumOf(row) // in any order
		// A bad row is left out here, and reported by the next full read.
		var record records.Record
		if !plan.isDeleted(row) && p.run.mapper.Map(row, &record) == nil {
			change.rows = append(change.rows, record)
		}
		rows++
		return rows <= maxPollRows
	})
	delete(changed, "")
	return changed, rows, err
}

func sumOf(row []table.Value) uint64 {
	var h maphash.Hash
	h.SetSeed(sumSeed)
	for _, value := range row {
		maphash.WriteComparable(&h, value)
	}
	return h.Sum64()
}

// send updates the ids whose rows differ from what the last poll read.
func (p *poller) send(ctx context.Context, changed map[string]*changedID) error {
	var changes []records.Change
	sums := make(map[string]uint64, len(changed))
	for id, change := range changed {
		sums[id] = change.sum
		if sum, wasSent := p.sent[id]; !wasSent || sum != change.sum {
			changes = append(changes, records.Change{ID: id, Rows: change.rows})
		}
	}
	if len(changes) > 0 {
		if err := p.run.store.Update(ctx, changes); err != nil {
			p.sent = nil // some of them may have been applied
			return err
		}
	}
	p.sent = sums
	return nil
}
