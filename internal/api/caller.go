package api

import (
	"context"
	"errors"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/time/rate"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/auth"
)

// Caller is whoever makes calls. One is shared by all requests with the same token.
type Caller struct {
	// identity is nil for a caller with no token.
	identity *access.Identity
	// readsDocs is unset only where docs need a token and there is none.
	readsDocs bool
	// operator is set at the terminal, which shows a failure itself and needs no log of it.
	operator bool
	// limiter is nil where no limit applies.
	limiter *rate.Limiter
	// grant is filled in by the first search of records, so that docs never wait for a lookup.
	grant atomic.Pointer[access.Grant]
	store atomic.Pointer[keptStore]
}

type keptStore struct {
	access.Store
	expires time.Time
}

// callerCacheBytes bounds the cache of verified tokens, at some 100,000 of a usual size.
const callerCacheBytes = 256 << 20

// usualScopes is the size of a grant's scopes that a caller is weighed with from the start.
const usualScopes = 256

func newCallerCache() *otter.Cache[string, *Caller] {
	return otter.Must(&otter.Options[string, *Caller]{
		MaximumWeight: callerCacheBytes,
		Weigher: func(token string, c *Caller) uint32 {
			const overhead = 768 // the entry, the caller and its grant
			return uint32(overhead + len(token) + access.SizeOf(c.identity.Claims) + max(c.grant.Load().ScopeSize(), usualScopes))
		},
		ExpiryCalculator: otter.ExpiryWritingFunc(func(e otter.Entry[string, *Caller]) time.Duration {
			return max(time.Until(e.Value.identity.Expires), time.Nanosecond)
		}),
	})
}

// Authenticate returns the caller that a token stands for, if it is good for both searches.
func (a *API) Authenticate(ctx context.Context, token string) (*Caller, error) {
	caller, err := a.bearerOf(ctx, token)
	if err == nil && caller.identity.DocsOnly {
		return nil, invalidToken(auth.ErrDocsOnly)
	}
	return caller, err
}

// bearerOf verifies a token once, and then remembers it until it must be verified again.
func (a *API) bearerOf(ctx context.Context, token string) (*Caller, error) {
	if token == "" {
		return nil, ErrNoToken
	}
	if caller, ok := a.callers.GetIfPresent(token); ok {
		// The cache's own clock stands still while the machine sleeps.
		if time.Until(caller.identity.Expires) > 0 {
			return caller, nil
		}
		a.callers.Invalidate(token)
	}
	// Requests that bring the same new token share one check, which must outlive the first of them.
	return a.callers.Get(context.WithoutCancel(ctx), token, otter.LoaderFunc[string, *Caller](a.verify))
}

func (a *API) verify(ctx context.Context, token string) (*Caller, error) {
	id, err := a.verifier.Verify(ctx, token)
	switch {
	case errors.Is(err, auth.ErrUnavailable):
		a.metrics.tokens.WithLabelValues("unavailable").Inc()
		return nil, providerUnavailable(err)
	case err != nil:
		a.metrics.tokens.WithLabelValues("refused").Inc()
		return nil, invalidToken(err)
	}
	a.metrics.tokens.WithLabelValues("accepted").Inc()
	return &Caller{identity: id, readsDocs: true, limiter: a.limits.forSubject(id)}, nil
}

// Anonymous returns a caller with no token, who may read the docs only where
// they need none. The zero address is standard input, which has no rate limit.
func (a *API) Anonymous(from netip.Addr) *Caller {
	local := !from.IsValid() || from.IsLoopback()
	caller := &Caller{readsDocs: a.config.Docs.Public || len(a.config.Auth) == 0 && local}
	if caller.readsDocs && from.IsValid() {
		caller.limiter = a.limits.forAddress(from)
	}
	return caller
}

// AuthenticateReader is Authenticate for the docs, which may need no token. A
// token that is sent all the same is checked, since it names the store.
func (a *API) AuthenticateReader(ctx context.Context, token string, from netip.Addr) (*Caller, error) {
	var err error = ErrNoToken
	if token != "" && len(a.config.Auth) > 0 {
		var caller *Caller
		// Public docs do not go down with the identity provider.
		if caller, err = a.bearerOf(ctx, token); !errors.Is(err, auth.ErrUnavailable) {
			return caller, err
		}
	}
	if caller := a.Anonymous(from); caller.readsDocs {
		return caller, nil
	}
	if len(a.config.Auth) == 0 {
		return nil, errNotPublic
	}
	return nil, err
}

// Operator returns the person at the terminal, who holds the config and so
// needs no token. They search records as id, which may be nil for docs.
func Operator(id *access.Identity) *Caller {
	return &Caller{identity: id, readsDocs: true, operator: true}
}

func (a *API) grant(ctx context.Context, caller *Caller) *access.Grant {
	if kept := caller.grant.Load(); kept != nil && time.Until(kept.Expires) > 0 {
		return kept
	}
	grant := a.policy.Grant(ctx, caller.identity)
	if time.Until(grant.Expires) <= 0 {
		return grant
	}
	caller.grant.Store(grant)
	if grant.ScopeSize() > usualScopes {
		// A lookup can give a short token thousands of ids, and the cache weighs an entry only when it is written.
		a.callers.ComputeIfPresent(caller.identity.Token, func(c *Caller) (*Caller, otter.ComputeOp) { return c, otter.WriteOp })
	}
	return grant
}

func (a *API) store(ctx context.Context, caller *Caller) access.Store {
	if kept := caller.store.Load(); kept != nil && time.Until(kept.expires) > 0 {
		return kept.Store
	}
	store, expires := a.policy.Store(ctx, caller.identity)
	if caller.identity != nil {
		caller.store.Store(&keptStore{store, expires})
	}
	return store
}
