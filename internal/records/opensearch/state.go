package opensearch

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"time"
)

// The documents in which a sync tells every serve about an index. They are part
// of that index, so they change places together with the rows.
const (
	stateID   = "state"
	troubleID = "trouble"
)

// state is the word of a sync whose reads are going well.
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

// trouble is the word of a sync that is failing. It is apart from the state, so
// that one broken sync cannot expire an index that another one keeps fresh.
type trouble struct {
	Cause   string    `json:"cause"`
	Written time.Time `json:"written"`
}

const (
	stateSearch   = `{` + rowsOnly + `,"query":{"ids":{"values":["` + stateID + `"]}}}` + "\n"
	troubleSearch = `{` + rowsOnly + `,"query":{"ids":{"values":["` + troubleID + `"]}}}` + "\n"
)

func writeNote[T state | trouble](ctx context.Context, c *Cluster, i index, id string, note T) error {
	text, err := json.Marshal(note)
	if err != nil {
		return err
	}
	b := &batch{index: i, body: fmt.Appendf(nil, "{\"index\":{\"_id\":%q}}\n{\"row\":%q}\n", id, base64.StdEncoding.EncodeToString(text))}
	b.close()
	return c.send(ctx, b, true)
}

// readNote decodes the reply to stateSearch or troubleSearch.
func readNote[T state | trouble](reply *searchReply) (note T, found bool, err error) {
	rows, err := reply.rows()
	if err != nil || len(rows) != 1 {
		return note, false, err
	}
	return note, true, json.Unmarshal(rows[0], &note)
}
