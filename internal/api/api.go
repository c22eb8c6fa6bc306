// Package api is the one path from a caller to the two searches. REST, MCP and
// the terminal all come through it, so tokens, rate limits, validation, the
// audit log and errors are the same for each of them.
package api

import (
	"context"
	"encoding/binary"
	"log/slog"
	"math/rand/v2"
	"time"

	"github.com/maypok86/otter/v2"
	"github.com/oklog/ulid/v2"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/cli/logbuf"
	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/records"
)

// Verifier checks tokens. Its errors are shown to the caller.
type Verifier interface {
	Verify(ctx context.Context, token string) (*access.Identity, error)
}

// Policy applies the configured rules to an identity.
type Policy interface {
	Grant(ctx context.Context, id *access.Identity) *access.Grant
	// Store also says until when its answer holds. Its id is nil for a caller with no token.
	Store(ctx context.Context, id *access.Identity) (access.Store, time.Time)
}

// Options are the parts of an API. Records and Docs are nil where none are configured.
type Options struct {
	Config   *config.Config
	Verifier Verifier
	Policy   Policy
	Records  *records.Service
	Docs     *docs.Service
	Log      *slog.Logger
}

// API answers calls. It is safe for concurrent use.
type API struct {
	config   *config.Config
	verifier Verifier
	policy   Policy
	records  *records.Service
	docs     *docs.Service
	log      *slog.Logger
	// routineLog takes the lines that callers can cause by the thousand.
	routineLog *slog.Logger

	callers *otter.Cache[string, *Caller]
	shares  *shares
	metrics *metrics
	misses  misses
}

// New returns an API over the given parts.
func New(o Options) *API {
	return &API{
		config:     o.Config,
		verifier:   o.Verifier,
		policy:     o.Policy,
		records:    o.Records,
		docs:       o.Docs,
		log:        o.Log,
		routineLog: logbuf.Routine(o.Log),
		callers:    newCallerCache(),
		shares:     newShares(o.Config.RateLimit),
		metrics:    newMetrics(o.Config.Categories, o.Log),
	}
}

// Config returns the configuration that the API was made from.
func (a *API) Config() *config.Config { return a.config }

// HasRecords reports whether Search may be called.
func (a *API) HasRecords() bool { return a.records != nil }

// HasDocs reports whether SearchDocs and ReadDocs may be called.
func (a *API) HasDocs() bool { return a.docs != nil }

// NewRequestID returns "req_" and a lower-case ULID.
func NewRequestID(now time.Time) string {
	const prefix = "req_"
	var id ulid.ULID
	binary.BigEndian.PutUint64(id[:8], ulid.Timestamp(now)<<16|uint64(rand.N(1<<16)))
	binary.BigEndian.PutUint64(id[8:], rand.Uint64())

	var text [len(prefix) + ulid.EncodedSize]byte
	digits := text[copy(text[:], prefix):]
	_ = id.MarshalTextTo(digits) // fails only on a buffer of another size
	for i := range digits {
		digits[i] |= 'a' - 'A' // 0 to 9 have this bit already
	}
	return string(text[:])
}
