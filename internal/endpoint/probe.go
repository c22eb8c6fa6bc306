package endpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/dowser-search/dowser/internal/runner"
)

// probeTimeout is the least that a probe waits, since it has a connection to open.
const probeTimeout = 3 * time.Second

// standIn fills each placeholder of a probe. It fits a number as well as text, and is nobody's usual id.
const standIn = "0"

// Probe sees whether the endpoint is up. While it seems well, that only takes a
// connection, so the API gets no request that no caller made. A thorough probe
// sends a request with no token, and hands a successful reply's body to accept.
// An API may well refuse a request for nobody, so a status from 400 to 499 passes.
func (e *Endpoint) Probe(ctx context.Context, accept func(body []byte) error) error {
	ctx, cancel := context.WithTimeout(ctx, max(e.timeout, probeTimeout))
	defer cancel()
	values := Values{}
	for _, name := range e.placeholders() {
		values[name] = []string{standIn}
	}
	req, err := e.request(ctx, "", values)
	if err != nil {
		return err
	}
	if !runner.AttemptOf(ctx).Thorough {
		return connect(req)
	}
	body, err := send(direct, req)
	if refusal, ok := errors.AsType[*statusError](err); ok && refusal.code/100 == 4 {
		return nil
	}
	if err != nil {
		return err
	}
	return accept(body)
}

func (e *Endpoint) placeholders() (names []string) {
	for _, s := range e.url.slots {
		names = append(names, s.name)
	}
	for _, header := range e.headers {
		for _, s := range header.slots {
			names = append(names, s.name)
		}
	}
	return names
}

// Connect sees whether the client's server accepts a connection.
func (c OAuthClient) Connect(ctx context.Context) error {
	req, err := newRequest(ctx, http.MethodPost, c.URL, nil)
	if err != nil {
		return err
	}
	return connect(req)
}

// connect opens and closes a connection to a request's server, or to the proxy that stands before it.
func connect(req *http.Request) error {
	proxy, err := transport.Proxy(req)
	if err != nil {
		return err
	}
	server := cmp.Or(proxy, req.URL)
	conn, err := transport.DialContext(req.Context(), "tcp", net.JoinHostPort(server.Hostname(), cmp.Or(server.Port(), server.Scheme)))
	if err != nil {
		return fmt.Errorf("%s: %w", req.URL.Host, cause(req.Context(), err))
	}
	return conn.Close()
}
