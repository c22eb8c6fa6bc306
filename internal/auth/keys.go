package auth

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-jose/go-jose/v4"
	"golang.org/x/time/rate"
)

const (
	// Keys are read again in the background after keysAging, and before any use after keysOld.
	// With recheck, a withdrawn key therefore stops working within five minutes.
	keysAging = 3 * time.Minute
	keysOld   = 4 * time.Minute
	// keysDead is how long the last good keys outlive their provider.
	keysDead = 24 * time.Hour

	// Anyone can send a token with an unknown key, so reads are rationed.
	readEvery = 3 * time.Second
	readBurst = 3
)

var errSignature = errors.New("the token's signature is not valid")

// keySet follows a provider's published keys.
type keySet struct {
	issuer  string
	jwksURL string // empty for discovery
	log     *slog.Logger
	state   atomic.Pointer[keyState]

	mu      sync.Mutex
	ration  *rate.Limiter
	reading chan struct{} // closed when the read in flight ends; nil if there is none
}

// keyState is the last good keys, and how the latest read went.
type keyState struct {
	keys  []jose.JSONWebKey
	read  time.Time
	tried time.Time
	err   error
}

// usable reports whether the provider was asked lately: either it gave these
// keys, or it is down and nobody should wait for it while they will do.
func (s *keyState) usable() bool {
	return time.Since(s.tried) < keysOld && time.Since(s.read) < keysDead
}

func newKeySet(issuer, jwksURL string, log *slog.Logger) *keySet {
	k := &keySet{issuer: issuer, jwksURL: jwksURL, log: log, ration: rate.NewLimiter(rate.Every(readEvery), readBurst)}
	k.state.Store(&keyState{err: errors.New("the keys have not been read")})
	return k
}

func (k *keySet) verify(ctx context.Context, signed *jose.JSONWebSignature) error {
	state := k.state.Load()
	if state.usable() {
		if time.Since(state.read) >= keysAging {
			k.startRead(k.log)
		}
		if state.verify(signed) == nil {
			return nil
		}
	}
	if state = k.refresh(ctx, k.log); !state.usable() {
		return fmt.Errorf("%w: its keys could not be read", ErrUnavailable)
	}
	return state.verify(signed)
}

// verify tries each key that the token may mean. A key serves only the algorithm
// that it declares and, as go-jose chooses by the key's type, only those of its kind.
func (s *keyState) verify(signed *jose.JSONWebSignature) error {
	header := signed.Signatures[0].Header
	refusal := errors.New("the token's signature is from a key (kid) that the issuer does not publish")
	for i := range s.keys {
		switch key := &s.keys[i]; {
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

// refresh waits for a read of the keys, if the ration allows one.
func (k *keySet) refresh(ctx context.Context, log *slog.Logger) *keyState {
	if done := k.startRead(log); done != nil {
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
	return k.state.Load()
}

func (k *keySet) startRead(log *slog.Logger) <-chan struct{} {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.reading == nil && k.ration.Allow() {
		k.reading = make(chan struct{})
		go k.read(log)
	}
	return k.reading
}

func (k *keySet) read(log *slog.Logger) {
	ctx, cancel := context.WithTimeout(context.Background(), providerTimeout)
	defer cancel()
	began := time.Now()
	next := keyState{read: began, tried: began}
	if next.keys, next.err = fetchKeys(ctx, k.issuer, k.jwksURL); next.err != nil {
		log.Warn("the issuer's keys could not be read", "error", next.err)
		last := k.state.Load()
		next.keys, next.read = last.keys, last.read
	}
	k.state.Store(&next)

	k.mu.Lock()
	defer k.mu.Unlock()
	close(k.reading)
	k.reading = nil
}
