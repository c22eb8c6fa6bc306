package outbound

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/dowser-search/dowser/internal/runner"
)

// probeTimeout is the least that a probe waits, since it has a connection to open.
const probeTimeout = 3 * time.Second

// standIns take the place of a caller's ids in a probe. An API whose ids are
// UUIDs may fail on a number, and one whose ids are numbers on a UUID.
var standIns = []string{"0", "00000000-0000-0000-0000-000000000000"}

// Probe sees whether the endpoint is up. While it seems well, that only takes a
// connection, so the API gets no request that no caller made. A thorough probe
// sends a request with no token, and hands a successful reply's body to accept.
func (e *Endpoint) Probe(ctx context.Context, accept func(body []byte) error) error {
	ctx, cancel := context.WithTimeout(ctx, max(e.timeout, probeTimeout))
	defer cancel()
	var err error
	for _, standIn := range standIns {
		err = e.probeAs(ctx, standIn, accept)
		if StatusOf(err) != http.StatusInternalServerError || !e.namesCaller() {
			break
		}
	}
	return err
}

func (e *Endpoint) probeAs(ctx context.Context, standIn string, accept func(body []byte) error) error {
	values := Values{}
	for _, name := range e.placeholders() {
		values[name] = []string{standIn}
	}
	values["q"], values["limit"] = []string{"dowser"}, []string{"1"}
	req, err := e.request(ctx, "", values)
	if err != nil {
		return err
	}
	if !runner.AttemptOf(ctx).Thorough {
		return connect(req)
	}
	body, err := send(direct, req)
	if e.mayRefuseNobody(StatusOf(err)) {
		return nil
	}
	if err != nil {
		return err
	}
	return accept(body)
}

// mayRefuseNobody reports whether a healthy API could give a probe this status, only because the probe is no real call.
func (e *Endpoint) mayRefuseNobody(status int) bool {
	switch status {
	case http.StatusUnauthorized:
		return e.SendsToken()
	case http.StatusForbidden, http.StatusNotFound:
		return e.SendsToken() || e.namesCaller()
	}
	return status/100 == 4
}

func (e *Endpoint) namesCaller() bool {
	return slices.ContainsFunc(e.placeholders(), func(name string) bool { return name != "q" && name != "limit" })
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
