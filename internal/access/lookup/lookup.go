// Package lookup is `caller.lookup`: it reads what a token does not carry, such
// as memberships, from a database or an API, and keeps each answer for `ttl`.
package lookup

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/lease"
	"github.com/dowser-search/dowser/internal/table"
)

const (
	// cacheBytes bounds each issuer's cached answers.
	cacheBytes = 64 << 20
	// prompt is the time in which a healthy source answers.
	prompt = 50 * time.Millisecond
	// maxSlow bounds the keys that are remembered as slow.
	maxSlow = 100_000
)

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
		set = append(set, newLookup(issuer.Issuer, source, issuer.Caller.Lookup.TTL, log))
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
	// slow holds the keys whose read was not prompt, until one of them succeeds.
	slow *otter.Cache[cacheKey, struct{}]
	log  *slog.Logger
}

func newLookup(issuer string, source source, ttl time.Duration, log *slog.Logger) *Lookup {
	return &Lookup{
		issuer: issuer, source: source, ttl: ttl, log: log,
		answers: lease.NewCache[access.Rows](cacheBytes),
		slow:    otter.Must(&otter.Options[cacheKey, struct{}]{MaximumSize: maxSlow}),
	}
}

// cacheKey is a hash of all that an answer may depend on.
type cacheKey [sha256.Size]byte

func (l *Lookup) keyOf(id *access.Identity, args []any) cacheKey {
	return sha256.Sum256(fmt.Appendf(nil, "%#v %q", args, l.source.toldOf(id)))
}

// RowsIfPrompt implements access.Lookup. A read that it gives up on runs on, for the calls to come.
func (l *Lookup) RowsIfPrompt(ctx context.Context, id *access.Identity, args []any) (access.Rows, time.Time, error) {
	key, patience := l.keyOf(id, args), prompt
	if _, slow := l.slow.GetIfPresent(key); slow {
		patience = 0
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	rows, expires, err := l.Rows(ctx, id, args)
	if patience > 0 && errors.Is(err, context.DeadlineExceeded) {
		l.slow.Set(key, struct{}{})
	}
	return rows, expires, err
}

// Rows implements access.Lookup.
func (l *Lookup) Rows(ctx context.Context, id *access.Identity, args []any) (access.Rows, time.Time, error) {
	key := l.keyOf(id, args)
	answer, err := l.answers.Get(ctx, string(key[:]), func(ctx context.Context) (lease.Lease[access.Rows], error) {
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
		l.slow.Invalidate(key)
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
