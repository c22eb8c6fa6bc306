package outbound

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/runner"
)

// ErrNeedsToken is the error for an identity of claims alone, at an endpoint that wants the caller's token.
var ErrNeedsToken = errors.New("the endpoint needs a real token, and only claims were given")

// Endpoint is a URL that is asked on a caller's behalf. It is safe for concurrent use.
type Endpoint struct {
	url       template
	headers   map[string]template
	token     config.TokenKind
	timeout   time.Duration
	exchanger *exchanger // nil unless tokens are exchanged
}

// New prepares a validated endpoint.
func New(cfg *config.HTTP) *Endpoint {
	e := &Endpoint{url: parseTemplate(cfg.URL, inPath), headers: map[string]template{}, token: cfg.Token.Kind, timeout: cfg.Timeout}
	for name, value := range cfg.Headers {
		e.headers[name] = parseTemplate(value, inHeader)
	}
	if e.token == config.TokenExchange {
		e.exchanger = newExchanger(cfg.Token.Exchange)
	}
	return e
}

// Uses reports whether the URL or a header has the placeholder.
func (e *Endpoint) Uses(name string) bool {
	for _, header := range e.headers {
		if header.uses(name) {
			return true
		}
	}
	return e.url.uses(name)
}

// SendsToken reports whether the answer may depend on the caller's token.
func (e *Endpoint) SendsToken() bool { return e.token != config.TokenNone }

// Get returns the body of a successful reply. ctx should have a deadline.
func (e *Endpoint) Get(ctx context.Context, id *access.Identity, values Values) ([]byte, error) {
	token, err := e.tokenFor(ctx, id)
	if err != nil {
		return nil, err
	}
	req, err := e.request(ctx, token, values)
	if err != nil {
		return nil, runner.Excuse(err) // This caller's values cannot be sent, which is no fault of the endpoint's.
	}
	body, err := send(direct, req)
	if code := StatusOf(err); code/100 == 4 && code != http.StatusTooManyRequests {
		err = runner.Doubt(err)
	}
	return body, err
}

func (e *Endpoint) request(ctx context.Context, token string, values Values) (*http.Request, error) {
	address, err := e.url.expand(values)
	if err != nil {
		return nil, err
	}
	req, err := newRequest(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	for name, header := range e.headers {
		value, err := header.expand(values)
		if err != nil {
			return nil, err
		}
		req.Header.Set(name, value)
	}
	req.Host = cmp.Or(req.Header.Get("Host"), req.Host)
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	return req, nil
}

func (e *Endpoint) tokenFor(ctx context.Context, id *access.Identity) (string, error) {
	switch {
	case !e.SendsToken():
		return "", nil
	case id.Token == "":
		return "", ErrNeedsToken
	case e.exchanger != nil:
		return e.exchanger.exchange(ctx, id.Token)
	}
	return id.Token, nil
}
