// Package issuer is a small identity provider for the demo, tests and
// benchmarks. It signs real tokens and publishes its keys by discovery, so
// Dowser needs no bypass for any of them. Its keys live in memory only.
package issuer

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"
)

const (
	discoveryPath = "/.well-known/openid-configuration"
	keysPath      = "/jwks.json"
)

// Issuer signs tokens with ES256 and serves its discovery document and keys.
// Its methods are safe for concurrent use.
type Issuer struct {
	// URL is the `iss` of its tokens.
	URL string

	mu     sync.RWMutex
	signer jose.Signer
	keys   []jose.JSONWebKey // public halves, oldest first
}

// New returns an issuer for the caller to serve at url.
func New(url string) (*Issuer, error) {
	i := &Issuer{URL: url}
	return i, i.Rotate()
}

// Start serves a new issuer on a free loopback port until stop is called.
func Start() (i *Issuer, stop func(), err error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, nil, fmt.Errorf("start issuer: %w", err)
	}
	i, err = New("http://" + listener.Addr().String())
	if err != nil {
		_ = listener.Close()
		return nil, nil, err
	}
	server := &http.Server{Handler: i, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }()
	return i, func() { _ = server.Close() }, nil
}

// Token signs claims for an audience, adding `iss`, `aud`, `iat` and `exp`.
// The claims override those four, and a nil claim is left out.
func (i *Issuer) Token(audience string, lifetime time.Duration, claims map[string]any) (string, error) {
	now := time.Now()
	all := map[string]any{"iss": i.URL, "aud": audience, "iat": now.Unix(), "exp": now.Add(lifetime).Unix()}
	maps.Copy(all, claims)
	maps.DeleteFunc(all, func(_ string, value any) bool { return value == nil })
	payload, err := json.Marshal(all)
	if err != nil {
		return "", fmt.Errorf("encode claims: %w", err)
	}

	i.mu.RLock()
	defer i.mu.RUnlock()
	signed, err := i.signer.Sign(payload)
	if err != nil {
		return "", fmt.Errorf("sign token: %w", err)
	}
	return signed.CompactSerialize()
}

// Rotate signs with a new key from now on. Older keys stay published until Withdraw.
func (i *Issuer) Rotate() error {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return fmt.Errorf("generate key: %w", err)
	}
	key := jose.JSONWebKey{Key: private, KeyID: rand.Text()[:8], Algorithm: string(jose.ES256), Use: "sig"}
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.ES256, Key: key}, new(jose.SignerOptions).WithType("at+jwt"))
	if err != nil {
		return fmt.Errorf("make signer: %w", err)
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	i.signer, i.keys = signer, append(i.keys, key.Public())
	return nil
}

// Withdraw stops publishing every key but the one that signs.
func (i *Issuer) Withdraw() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.keys = i.keys[len(i.keys)-1:]
}

// ServeHTTP answers discovery and key requests, under whatever path it is mounted.
func (i *Issuer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var document any
	switch {
	case strings.HasSuffix(r.URL.Path, discoveryPath):
		document = map[string]string{"issuer": i.URL, "jwks_uri": strings.TrimSuffix(i.URL, "/") + keysPath}
	case strings.HasSuffix(r.URL.Path, keysPath):
		i.mu.RLock()
		document = jose.JSONWebKeySet{Keys: i.keys}
		i.mu.RUnlock()
	default:
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(document)
}
