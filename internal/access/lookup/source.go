package lookup

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/outbound"
	"github.com/dowser-search/dowser/internal/runner"
	"github.com/dowser-search/dowser/internal/sqldb"
	"github.com/dowser-search/dowser/internal/tabular"
)

// sqlTimeout bounds a query, connecting included. A search waits for it. The value is a judgement.
const sqlTimeout = 2 * time.Second

// source is where a lookup's rows come from.
type source interface {
	// read returns JSON objects, within a timeout of its own.
	read(ctx context.Context, id *access.Identity, args []any) ([]tabular.Value, error)
	// identityKey returns what the source is sent about a caller besides the arguments.
	// The answer may depend on it, so it is part of the cache key.
	identityKey(id *access.Identity) string
	// probe checks that the source answers. It returns the names of the columns, or nil if it cannot know them.
	probe(ctx context.Context) (columns, warnings []string, err error)
}

func openSource(opts Options, pools *sqldb.Pools) (source, error) {
	if opts.HTTP != nil {
		return api{outbound.New(opts.HTTP.Endpoint), opts.HTTP.Rows, opts.HTTP.Endpoint.Timeout}, nil
	}
	db, err := pools.Open(opts.SQL.URL)
	if err != nil {
		return nil, err
	}
	query, err := db.Lookup(opts.SQL.Query, opts.SQL.Parameters, access.MaxIDs)
	return database{query}, err
}

// database is a source that runs a SQL query.
type database struct {
	query *sqldb.Lookup
}

func (d database) read(ctx context.Context, id *access.Identity, args []any) ([]tabular.Value, error) {
	ctx, cancel := context.WithTimeout(ctx, sqlTimeout)
	defer cancel()
	rows, err := d.query.Objects(ctx, sqldb.Caller{Issuer: id.Issuer, Subject: id.Subject, Source: "lookup"}, args)
	if errors.Is(err, sqldb.ErrBusy) {
		return nil, runner.Excuse(err)
	}
	return rows, err
}

// probe runs the query with null arguments, which shows a wrong name or a missing grant.
func (d database) probe(ctx context.Context) (columns, warnings []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, sqlTimeout)
	defer cancel()
	nobody := sqldb.Caller{Source: "lookup"}
	columns, err = d.query.Columns(ctx, nobody)
	if err != nil {
		return nil, nil, err
	}
	if role, table := d.query.HiddenTable(ctx, nobody); table != "" {
		warnings = append(warnings, fmt.Sprintf("row-level security applies to the role %q, which sees no row of the table %s, "+
			"so the lookup may find nothing for anyone: give that role a policy that shows every row", role, table))
	}
	return columns, warnings, nil
}

func (database) identityKey(*access.Identity) string { return "" }

// api is a source that calls an HTTP endpoint.
type api struct {
	endpoint *outbound.Endpoint
	rows     string
	timeout  time.Duration
}

func (a api) read(ctx context.Context, id *access.Identity, args []any) ([]tabular.Value, error) {
	ctx, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	values := outbound.Values{"sub": {id.Subject}}
	for i, arg := range args {
		values[strconv.Itoa(i+1)] = []string{fmt.Sprint(arg)}
	}
	body, err := a.endpoint.Get(ctx, id.Token, values)
	if err != nil {
		return nil, err
	}
	return tabular.Rows(body, a.rows)
}

func (a api) identityKey(id *access.Identity) string {
	switch {
	case a.endpoint.SendsToken():
		return id.Token
	case a.endpoint.Uses("sub"):
		return id.Subject
	}
	return ""
}

func (a api) probe(ctx context.Context) (columns, warnings []string, err error) {
	return nil, nil, a.endpoint.Probe(ctx, func(body []byte) error {
		_, err := tabular.Rows(body, a.rows)
		return err
	})
}
