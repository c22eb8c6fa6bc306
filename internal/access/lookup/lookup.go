// Package lookup is `caller.lookup`: it reads what a token does not carry, such
// as memberships, from a database or an API, and keeps each answer for `ttl`.
package lookup

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/lease"
	"github.com/dowser-search/dowser/internal/table"
)

// cacheBytes bounds each issuer's cached answers.
const cacheBytes = 64 << 20

// Set holds the lookup of each issuer that has one.
type Set []*Lookup

// Open prepares the config's lookups. It connects to nothing, so a source that is down cannot stop the start.
func Open(cfg *config.Config, log *slog.Logger) (Set, error) {
	var set Set
	for _, issuer := range cfg.Auth {
		if issuer.Caller.Lookup == nil {
			continue
		}
		source, err := openSource(issuer.Caller.Lookup)
		if err != nil {
			set.Close()
			return nil, fmt.Errorf("the lookup of issuer %s: %w", issuer.Issuer, err)
		}
		set = append(set, &Lookup{
			issuer: issuer.Issuer, source: source, ttl: issuer.Caller.Lookup.TTL,
			answers: lease.NewCache[access.Rows](cacheBytes), log: log,
		})
	}
	return set, nil
}

// ByIssuer returns the lookups as access.Compile takes them.
func (s Set) ByIssuer() map[string]access.Lookup {
	lookups := make(map[string]access.Lookup, len(s))
	for _, l := range s {
		lookups[l.issuer] = l
	}
	return lookups
}

// Reach reports the lookups whose query fails or whose server does not answer.
func (s Set) Reach(ctx context.Context) error {
	var problems []error
	for _, l := range s {
		if err := l.source.reach(ctx); err != nil {
			problems = append(problems, fmt.Errorf("the lookup of issuer %s: %w", l.issuer, err))
		}
	}
	return errors.Join(problems...)
}

// Close releases the connections.
func (s Set) Close() {
	for _, l := range s {
		l.source.close()
	}
}

// Lookup is one issuer's. It has a cache of its own, as two issuers may use the same subjects.
type Lookup struct {
	issuer  string
	source  source
	ttl     time.Duration
	answers *lease.Cache[access.Rows]
	log     *slog.Logger
}

// Rows implements access.Lookup.
func (l *Lookup) Rows(ctx context.Context, id *access.Identity, args []any) (access.Rows, time.Time, error) {
	key := fmt.Sprintf("%#v", args)
	if l.source.sendsToken() {
		// The API may answer by the token, whatever the arguments.
		key += id.Token
	}
	answer, err := l.answers.Get(ctx, key, func(ctx context.Context) (lease.Lease[access.Rows], error) {
		// A membership may be removed just after the source has read it, so the ttl runs from here.
		expires := time.Now().Add(l.ttl)
		rows, err := l.source.read(ctx, id, args)
		if err == nil && len(rows) > access.MaxIDs {
			err = fmt.Errorf("the answer has over %d rows", access.MaxIDs)
		}
		if err != nil {
			l.log.Warn("the lookup failed", "issuer", l.issuer, "error", err)
			return lease.Lease[access.Rows]{}, err
		}
		objects := decode(rows)
		return lease.Lease[access.Rows]{Value: access.NewRows(objects), Expires: expires, Size: access.SizeOf(objects)}, nil
	})
	return answer.Value, answer.Expires, err
}

func decode(rows []table.Value) []any {
	objects := make([]any, len(rows))
	for i, row := range rows {
		objects[i] = row.Any()
	}
	return objects
}
