package api

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/auth"
	"github.com/dowser-search/dowser/internal/fair"
)

// Caller is whoever makes calls. One is shared by all requests with the same token.
type Caller struct {
	// identity is nil for a caller with no token.
	identity *access.Identity
	// readsDocs is unset only where docs need a token and there is none.
	readsDocs bool
	// share is nil where the caller has the process to themselves, and no token.
	share *fair.Share
	// grant is filled in by the first search of records, so that docs never wait for a lookup.
	grant      atomic.Pointer[access.Grant]
	evaluating atomic.Pointer[evaluation]
	store      atomic.Pointer[keptStore]
}

// callerCacheBytes bounds the cache of verified tokens, at some 100,000 of a usual size.
const callerCacheBytes = 256 << 20

// usualGrant is the size of grant that a caller is weighed with from the start.
const usualGrant = 768

func newCallerCache() *otter.Cache[string, *Caller] {
	return otter.Must(&otter.Options[string, *Caller]{
		MaximumWeight: callerCacheBytes,
		Weigher: func(token string, c *Caller) uint32 {
			const overhead = 768 // the entry and the caller
			return uint32(overhead + len(token) + access.SizeOf(c.identity.Claims) + max(c.grant.Load().Size(), usualGrant))
		},
		ExpiryCalculator: otter.ExpiryWritingFunc(func(e otter.Entry[string, *Caller]) time.Duration {
			return max(time.Until(e.Value.identity.Expires), time.Nanosecond)
		}),
	})
}

// Authenticate returns the caller that a token stands for, if it is good for both searches.
func (a *API) Authenticate(ctx context.Context, token string, client Client) (*Caller, error) {
	caller, err := a.bearerOf(ctx, token, client)
	if err == nil && caller.identity.DocsOnly {
		return nil, invalidToken(auth.ErrDocsOnly)
	}
	return caller, err
}

// bearerOf verifies a token once, and then remembers it until it must be verified again.
func (a *API) bearerOf(ctx context.Context, token string, client Client) (*Caller, error) {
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
	var caller *Caller
	var refusal error
	check := func() {
		// Requests that bring the same new token share one check, which must outlive the first of them.
		caller, refusal = a.callers.Get(context.WithoutCancel(ctx), token, otter.LoaderFunc[string, *Caller](a.verify))
	}
	if len(token) < LargeBytes {
		check()
		return caller, refusal
	}
	// Whose token it is cannot be known until it has been decoded, so the work counts against its address.
	if err := prepare(ctx, a.shares.ofAddress(client.Address), check); err != nil {
		return nil, err
	}
	return caller, refusal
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
	return &Caller{identity: id, readsDocs: true, share: a.shares.ofSubject(id)}, nil
}

// Anonymous returns a caller with no token, who may read the docs only where they need none.
func (a *API) Anonymous(client Client) *Caller {
	caller := &Caller{readsDocs: a.config.Docs.Public || len(a.config.Auth) == 0 && client.isLocal()}
	if caller.readsDocs && client.Channel != Stdio {
		caller.share = a.shares.ofAddress(client.Address)
	}
	return caller
}

// AuthenticateReader is Authenticate for the docs, which may need no token. A
// token that is sent all the same is checked, since it names the store.
func (a *API) AuthenticateReader(ctx context.Context, token string, client Client) (*Caller, error) {
	var err error = ErrNoToken
	if token != "" && len(a.config.Auth) > 0 {
		var caller *Caller
		// Public docs do not go down with the identity provider.
		caller, err = a.bearerOf(ctx, token, client)
		if !errors.Is(err, auth.ErrUnavailable) {
			return caller, err
		}
	}
	if caller := a.Anonymous(client); caller.readsDocs {
		return caller, nil
	}
	if len(a.config.Auth) == 0 {
		return nil, errNotPublic
	}
	return nil, err
}
