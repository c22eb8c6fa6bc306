package feed

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/dowser-search/dowser/internal/sqldb"
	"github.com/dowser-search/dowser/internal/tabular"
)

// cursorDepth is how many of the highest stamps lie past a cursor. A cursor at
// the very highest would hide every change behind one stray stamp, such as one
// in milliseconds among seconds. An idle poll reads this many stamps and no rows.
const cursorDepth = 200

// cursor parts the stamps that a poll reads from the older ones that it leaves to full reads.
type cursor struct {
	taken time.Time
	// stamp is the one that is cursorDepth from the highest, or nil in a table with fewer.
	stamp any
	// ahead is set where even that stamp is in the future. Then present is the one
	// at the same depth among those that are not, and a poll reads past both.
	ahead   bool
	present any
	// inclusive asks for rows with the cursor's own stamp too: at the start, a row may yet be given it.
	inclusive bool
	// sum changes whenever the stamps past the cursor do.
	sum uint64
}

func (p *poller) takeCursor(ctx context.Context) (c cursor, err error) {
	c.stamp, c.ahead, err = p.stampAtDepth(ctx, "true", &c.sum)
	if err == nil && c.ahead {
		c.present, _, err = p.stampAtDepth(ctx, p.db.NotFuture(p.stamp()), &c.sum)
	}
	c.taken = time.Now()
	return c, err
}

// stampAtDepth reads the highest stamps among the rows that fit a condition. It adds them to sum, and returns the lowest.
func (p *poller) stampAtDepth(ctx context.Context, condition string, sum *uint64) (stamp any, inFuture bool, err error) {
	column := "q." + p.db.Quote(p.stamp().Name)
	// SQLite's driver would parse a bare column as a time, and lose its spelling.
	spelt := p.db.Verbatim(fmt.Sprintf("coalesce(%[1]s, %[1]s)", column))
	rows, err := p.db.All(ctx, sqldb.Statement{SQL: fmt.Sprintf(
		"select %s, case when %s then 0 else 1 end from %s where %s is not null and %s order by %[4]s desc limit %[6]d",
		spelt, p.db.NotFuture(p.stamp()), p.from(), column, condition, cursorDepth)})
	for _, row := range rows {
		*sum += sumOf(row[:1])
	}
	if err != nil || len(rows) < cursorDepth {
		return nil, false, err
	}
	lowest := rows[cursorDepth-1]
	return argument(lowest[0]), lowest[1].Text == "1", nil
}

// argument keeps a number a number, since SQLite orders all numbers before all text.
func argument(v tabular.Value) any {
	if v.Kind == tabular.Number {
		if whole, err := strconv.ParseInt(v.Text, 10, 64); err == nil {
			return whole
		}
		if fraction, err := strconv.ParseFloat(v.Text, 64); err == nil {
			return fraction
		}
	}
	return v.Text
}

// past returns the condition that a row lies past the cursor, and its arguments.
func (p *poller) past(c cursor) (condition string, args []any) {
	column, operator := p.db.Quote(p.stamp().Name), ">"
	if c.inclusive {
		operator = ">="
	}
	above := func(stamp any) string {
		if stamp == nil {
			return column + " is not null"
		}
		args = append(args, stamp)
		return fmt.Sprintf("%s %s %s", column, operator, p.db.Param(len(args)))
	}
	condition = above(c.stamp)
	if c.ahead {
		condition = fmt.Sprintf("%s or (%s and %s)", condition, above(c.present), p.db.NotFuture(p.stamp()))
	}
	return condition, args
}
