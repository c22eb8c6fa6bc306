package auth

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-jose/go-jose/v4"
	"golang.org/x/time/rate"

	"github.com/dowser-search/dowser/internal/runner"
)

// These values are judgements, not measurements.
const (
	// keysRefresh is the pause between reads. Together with identityTTL, it stops a withdrawn key within five minutes.
	keysRefresh = 3 * time.Minute
	// keysMaxAge is how long the last good keys are used while their provider is down.
	keysMaxAge = 24 * time.Hour

	// Anyone can send a token with an unknown key, so the reads that tokens cause have a rate limit.
	readEvery = 3 * time.Second
	readBurst = 3
)

var (
	errSignature  = errors.New("the token's signature is not valid")
	errUnknownKey = errors.New("the token's signature is from a key (kid) that the issuer does not publish")
)

// keySet follows a provider's published keys.
type keySet struct {
	issuer  string
	jwksURL string // empty for discovery
	monitor *runner.Monitor
	keys    atomic.Pointer[[]jose.JSONWebKey]

	mu      sync.Mutex
	limiter *rate.Limiter
	// reloaded closes when the latest read that a token caused has ended.
	reloaded <-chan struct{}
}

func newKeySet(issuer, jwksURL string, run *runner.Runner) *keySet {
	k := &keySet{issuer: issuer, jwksURL: jwksURL, limiter: rate.NewLimiter(rate.Every(readEvery), readBurst)}
	k.monitor = run.Add(runner.Spec{Name: SourcePrefix + issuer, Kind: "issuer's keys", Unit: "key"}, k)
	return k
}

// Load implements runner.Source.
func (k *keySet) Load(ctx context.Context) (runner.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, providerTimeout)
	defer cancel()
	keys, err := fetchKeys(ctx, k.issuer, k.jwksURL)
	if err == nil {
		k.keys.Store(&keys)
	}
	return runner.Result{Size: len(keys), Lag: keysRefresh + identityTTL, MaxAge: keysMaxAge, Schedule: runner.Schedule{Next: keysRefresh}}, err
}

func (k *keySet) verify(ctx context.Context, signed *jose.JSONWebSignature) error {
	if k.monitor.Usable() == nil && verifyWith(*k.keys.Load(), signed) == nil {
		return nil
	}
	// The provider may have changed its keys just now.
	select {
	case <-k.reload(ctx):
	case <-ctx.Done():
	}
	unreadable := fmt.Errorf("%w: its keys could not be read", ErrUnavailable)
	status := k.monitor.Status()
	if status.Usable() != nil {
		return unreadable
	}
	err := verifyWith(*k.keys.Load(), signed)
	mayBeNewKey := errors.Is(err, errUnknownKey) || err != nil && signed.Signatures[0].Header.KeyID == ""
	if mayBeNewKey && status.Failing() {
		return unreadable
	}
	return err
}

// reload starts a read if none is running and the rate limit allows one. The
// channel that it returns closes when the latest read has ended.
func (k *keySet) reload(ctx context.Context) <-chan struct{} {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.reloaded != nil {
		select {
		case <-k.reloaded:
		default:
			return k.reloaded
		}
	}
	if k.limiter.Allow() {
		k.reloaded = k.monitor.Reload(ctx)
	}
	return k.reloaded
}

// verifyWith tries each key that the token may mean. A key serves only the algorithm
// that it declares and, as go-jose chooses by the key's type, only those of its kind.
func verifyWith(keys []jose.JSONWebKey, signed *jose.JSONWebSignature) error {
	header := signed.Signatures[0].Header
	refusal := errUnknownKey
	for i := range keys {
		switch key := &keys[i]; {
		case header.KeyID != "" && key.KeyID != "" && key.KeyID != header.KeyID:
		case key.Algorithm != "" && key.Algorithm != header.Algorithm:
			refusal = fmt.Errorf("the token's algorithm %s is not that of the issuer's key", header.Algorithm)
		default:
			if _, err := signed.Verify(key.Key); err == nil {
				return nil
			}
			refusal = errSignature
		}
	}
	return refusal
}
