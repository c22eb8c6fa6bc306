package auth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/outbound"
	"github.com/dowser-search/dowser/internal/outbound/lease"
	"github.com/dowser-search/dowser/internal/runner"
)

// These values are judgements, not measurements.
const (
	// inactiveTTL is how long a refusal is cached, so that a client that repeats a bad token does not
	// load the provider. It is short, since a new token may not have reached all of the provider's replicas.
	inactiveTTL = 2 * time.Second
	// introspectionCacheBytes bounds the answers that are kept for one provider.
	introspectionCacheBytes = 32 << 20
)

var errInactive = errors.New("the token is not active, says introspection")

// Introspection is where a provider is asked about each token (RFC 7662).
type Introspection struct {
	Client outbound.OAuthClient
	// Prefix starts each of the provider's opaque tokens. No other opaque token is sent to it.
	Prefix string
}

// introspector asks a provider about tokens, and caches its answers.
type introspector struct {
	client  outbound.OAuthClient
	prefix  string
	answers *lease.Cache[claims]
	monitor *runner.Monitor
}

func newIntrospector(issuer string, opts Introspection, run *runner.Runner) *introspector {
	i := &introspector{
		client:  opts.Client,
		prefix:  opts.Prefix,
		answers: lease.NewCache[claims](introspectionCacheBytes),
	}
	i.monitor = run.Add(runner.Spec{Name: SourcePrefix + issuer, Kind: "introspection", Role: runner.Live}, i)
	return i
}

// Load implements runner.Source. A thorough probe asks about a token that nobody holds, which also tries the client's secret.
func (i *introspector) Load(ctx context.Context) (result runner.Result, err error) {
	ctx, cancel := context.WithTimeout(ctx, providerTimeout)
	defer cancel()
	if runner.AttemptOf(ctx).Thorough {
		_, err = i.ask(ctx, "dowser-check")
	} else {
		err = i.client.Connect(ctx)
	}
	return runner.Result{Lag: identityTTL, Schedule: runner.Schedule{Next: runner.ProbeEvery}}, err
}

func (p *provider) introspect(ctx context.Context, token string) (*access.Identity, error) {
	answer, err := p.introspector.answers.Get(ctx, token, func(ctx context.Context) (answer lease.Lease[claims], err error) {
		err = p.introspector.monitor.Call(func() (err error) {
			answer, err = p.introspector.ask(ctx, token)
			if outbound.StatusOf(err) == http.StatusBadRequest {
				return runner.Excuse(err) // Some providers answer so to a malformed token, which anyone can send.
			}
			return err
		})
		return answer, err
	})
	switch issuer, named := answer.Value["iss"]; {
	case err != nil:
		return nil, fmt.Errorf("%w: introspection failed", ErrUnavailable)
	case answer.Value == nil:
		return nil, errInactive
	case named && issuer != p.issuer:
		return nil, errors.New("the token's issuer (iss) is not the one that was asked, says introspection")
	}
	id, err := p.identify(token, answer.Value, answer.Expires)
	if err != nil {
		return nil, err
	}
	return p.checkRequirement(ctx, id)
}

// ask returns the token's claims, or none where it is not active.
func (i *introspector) ask(ctx context.Context, token string) (lease.Lease[claims], error) {
	began := time.Now()
	ctx, cancel := context.WithTimeout(ctx, providerTimeout)
	defer cancel()
	var c claims
	if err := i.client.Post(ctx, url.Values{"token": {token}, "token_type_hint": {"access_token"}}, &c); err != nil {
		return lease.Lease[claims]{}, err
	}
	if _, said := c["active"]; !said {
		return lease.Lease[claims]{}, errors.New("the answer does not say whether the token is `active`")
	}
	if active, _ := c["active"].(bool); !active {
		return lease.Lease[claims]{Expires: began.Add(inactiveTTL)}, nil
	}
	return lease.Lease[claims]{Value: c, Expires: began.Add(identityTTL), Size: access.SizeOf(map[string]any(c))}, nil
}
