package outbound

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/dowser-search/dowser/internal/outbound/lease"
)

const (
	accessTokenType = "urn:ietf:params:oauth:token-type:access_token"

	// The values below are judgements, not measurements.

	// exchangeTimeout may outlast the search that began the exchange, so that the next search finds the token cached.
	exchangeTimeout = 5 * time.Second
	// exchangeTTL is the longest that an exchanged token is reused, so that a revoked one is soon dropped.
	exchangeTTL = time.Minute
	// exchangeCacheBytes bounds the exchanged tokens that one endpoint keeps.
	exchangeCacheBytes = 32 << 20
)

// Exchange is where a caller's token is traded for one that is meant for the endpoint (RFC 8693).
type Exchange struct {
	Client OAuthClient
	// Audience names the endpoint to the provider. It is optional.
	Audience string
}

// exchanger trades tokens, and caches those that it gets.
type exchanger struct {
	Exchange
	tokens *lease.Cache[string]
}

func (x *exchanger) exchange(ctx context.Context, token string) (string, error) {
	exchanged, err := x.tokens.Get(ctx, token, func(ctx context.Context) (lease.Lease[string], error) {
		return x.ask(ctx, token)
	})
	if err != nil {
		return "", fmt.Errorf("token exchange: %w", err)
	}
	return exchanged.Value, nil
}

func (x *exchanger) ask(ctx context.Context, token string) (lease.Lease[string], error) {
	began := time.Now()
	ctx, cancel := context.WithTimeout(ctx, exchangeTimeout)
	defer cancel()
	form := url.Values{
		"grant_type":           {"urn:ietf:params:oauth:grant-type:token-exchange"},
		"subject_token":        {token},
		"subject_token_type":   {accessTokenType},
		"requested_token_type": {accessTokenType},
	}
	if x.Audience != "" {
		form.Set("audience", x.Audience)
	}
	var reply struct {
		Token     string      `json:"access_token"`
		ExpiresIn json.Number `json:"expires_in"`
	}
	if err := x.Client.Post(ctx, form, &reply); err != nil {
		return lease.Lease[string]{}, err
	}
	if reply.Token == "" {
		return lease.Lease[string]{}, errors.New("the answer has no access_token")
	}
	life := exchangeTTL.Seconds()
	if seconds, err := reply.ExpiresIn.Float64(); err == nil {
		life = min(life, seconds/2) // The margin keeps the token from expiring on its way to the endpoint.
	}
	return lease.Lease[string]{Value: reply.Token, Expires: began.Add(time.Duration(life * float64(time.Second))), Size: len(reply.Token)}, nil
}
