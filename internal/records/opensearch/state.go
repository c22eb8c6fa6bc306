package opensearch

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"time"
)

// A sync tells the servers about an index in two notes, which are documents with
// these ids. They are stored in that index, so a swap replaces them together with the rows.
const (
	stateID   = "state"
	failureID = "trouble"
)

// state is the note of a sync whose reads are going well.
type state struct {
	Rows     int      `json:"rows"`
	LeftOut  int      `json:"left_out,omitzero"`
	Warnings []string `json:"warnings,omitzero"`
	// Lag is how long a removal can take to reach the index.
	Lag     time.Duration `json:"lag,omitzero"`
	Written time.Time     `json:"written,omitzero"`
	// Expires is when the rows become too old to serve. It is zero after `sync --once`, whose rows never do.
	Expires time.Time `json:"expires,omitzero"`
}

// failure is the note of a sync that is failing. It is kept apart from the state, so
// that one broken sync cannot expire an index that another one keeps fresh.
type failure struct {
	Cause   string    `json:"cause"`
	Written time.Time `json:"written"`
}

const (
	stateSearch   = `{` + rowsOnly + `,"query":{"ids":{"values":["` + stateID + `"]}}}` + "\n"
	failureSearch = `{` + rowsOnly + `,"query":{"ids":{"values":["` + failureID + `"]}}}` + "\n"
)

func writeNote[T state | failure](ctx context.Context, c *Cluster, i index, id string, note T) error {
	text, err := json.Marshal(note)
	if err != nil {
		return err
	}
	b := &batch{index: i}
	b.add(idHash{}, fmt.Appendf(nil, "{\"index\":{\"_id\":%q}}\n{\"row\":%q}\n", id, base64.StdEncoding.EncodeToString(text)))
	return c.send(ctx, b, true)
}

// readNote decodes the reply to stateSearch or failureSearch.
func readNote[T state | failure](reply *searchReply) (note T, found bool, err error) {
	rows, err := reply.rows()
	if err != nil || len(rows) != 1 {
		return note, false, err
	}
	err = json.Unmarshal(rows[0], &note)
	return note, true, err
}
