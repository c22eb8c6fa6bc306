package auth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/outbound"
	"github.com/dowser-search/dowser/internal/outbound/lease"
	"github.com/dowser-search/dowser/internal/runner"
)

// inactiveFor spares the provider a client that repeats a bad token. It is
// short, since a new token may not have reached all of the provider's replicas.
const inactiveFor = 2 * time.Second

var errInactive = errors.New("the token is not active, says introspection")

// introspector asks a provider about each token (RFC 7662).
type introspector struct {
	client  outbound.OAuthClient
	prefix  string
	answers *lease.Cache[claims]
	monitor *runner.Monitor
}

func newIntrospector(issuer string, cfg *config.Introspection, run *runner.Runner) *introspector {
	i := &introspector{
		client:  outbound.OAuthClient{URL: cfg.URL, ID: cfg.ClientID, Secret: cfg.ClientSecret},
		prefix:  cfg.Prefix,
		answers: lease.NewCache[claims](32 << 20),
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
	return runner.Result{Lag: recheck, Schedule: runner.Schedule{Next: runner.ProbeEvery}}, err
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
	return p.admit(ctx, id)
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
		return lease.Lease[claims]{Expires: began.Add(inactiveFor)}, nil
	}
	return lease.Lease[claims]{Value: c, Expires: began.Add(recheck), Size: access.SizeOf(map[string]any(c))}, nil
}
