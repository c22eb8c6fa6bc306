package lookup

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/endpoint"
	"github.com/dowser-search/dowser/internal/sqldb"
	"github.com/dowser-search/dowser/internal/table"
)

// sqlTimeout bounds a query, connecting included. A search waits for it.
const sqlTimeout = 2 * time.Second

// source is where a lookup's rows come from.
type source interface {
	// read returns JSON objects, within a timeout of its own.
	read(ctx context.Context, id *access.Identity, args []any) ([]table.Value, error)
	// toldOf returns what the source learns of a caller besides the arguments, and so may answer by.
	toldOf(id *access.Identity) string
	// probe sees whether the source answers, for nobody.
	probe(ctx context.Context) error
}

func openSource(cfg *config.Lookup, pools *sqldb.Pools) (source, error) {
	if cfg.HTTP != nil {
		return api{endpoint.New(cfg.HTTP), cfg.HTTP}, nil
	}
	db, err := pools.Open(cfg.SQL.URL)
	return database{db, cfg.SQL.Query, len(cfg.Args)}, err
}

type database struct {
	db    *sqldb.DB
	query string
	arity int
}

func (d database) read(ctx context.Context, _ *access.Identity, args []any) ([]table.Value, error) {
	ctx, cancel := context.WithTimeout(ctx, sqlTimeout)
	defer cancel()
	parameters := make([]any, len(args))
	for i, arg := range args {
		switch parameters[i] = arg; arg.(type) {
		case int64, uint64:
			// Text suits an integer column too, while MySQL finds the number 7 equal to the text "7a".
			parameters[i] = fmt.Sprint(arg)
		}
	}
	return d.db.Objects(ctx, access.MaxIDs, d.query, parameters...)
}

// probe runs the query for nobody, with null arguments, which shows a wrong name or a missing grant.
func (d database) probe(ctx context.Context) error {
	_, err := d.read(ctx, nil, make([]any, d.arity))
	return err
}

func (database) toldOf(*access.Identity) string { return "" }

type api struct {
	endpoint *endpoint.Endpoint
	cfg      *config.HTTP
}

func (a api) read(ctx context.Context, id *access.Identity, args []any) ([]table.Value, error) {
	ctx, cancel := context.WithTimeout(ctx, a.cfg.Timeout)
	defer cancel()
	values := endpoint.Values{"sub": {id.Subject}}
	for i, arg := range args {
		values[strconv.Itoa(i+1)] = []string{fmt.Sprint(arg)}
	}
	body, err := a.endpoint.Get(ctx, id, values)
	if err != nil {
		return nil, err
	}
	return table.Rows(body, a.cfg.Rows)
}

func (a api) toldOf(id *access.Identity) string {
	switch {
	case a.endpoint.SendsToken():
		return id.Token
	case a.endpoint.Uses("sub"):
		return id.Subject
	}
	return ""
}

func (a api) probe(ctx context.Context) error {
	return a.endpoint.Probe(ctx, func(body []byte) error {
		_, err := table.Rows(body, a.cfg.Rows)
		return err
	})
}
