package server

import (
	"bytes"
	"errors"
	"net"
	"net/http"
	"runtime"

	"github.com/dowser-search/dowser/internal/api"
)

// maxHeaderLines is several times what proxies allow. net/http limits only the
// bytes of a header, and it takes tens of milliseconds to parse that many bytes as 120,000 short lines.
const maxHeaderLines = 500

var errTooManyHeaders = errors.New("the request has too many header lines")

// guardHeaders bounds what it costs to read a request's header, which happens before its caller is known.
func guardHeaders(server *http.Server, listener net.Listener) net.Listener {
	server.ConnState = func(conn net.Conn, state http.ConnState) {
		// A connection is active from the end of a header to the end of its reply.
		if c, ok := conn.(*guardedConn); ok && (state == http.StateActive || state == http.StateIdle) {
			c.pastHeader, c.lines, c.size = state == http.StateActive, 0, 0
		}
	}
	return guardedListener{listener}
}

type guardedListener struct{ net.Listener }

func (l guardedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &guardedConn{Conn: conn}, nil
}

type guardedConn struct {
	net.Conn
	pastHeader bool
	// lines and size count what has been read of the present header.
	lines, size int
}

func (c *guardedConn) Read(p []byte) (int, error) {
	if c.pastHeader {
		return c.Conn.Read(p)
	}
	// The check comes before the read, since the read that ends a header may bring lines of the body too.
	if c.lines > maxHeaderLines {
		return 0, errTooManyHeaders
	}
	if c.size > api.LargeBytes {
		runtime.Gosched() // A burst of large tokens must not keep small requests waiting.
	}
	n, err := c.Conn.Read(p)
	c.lines, c.size = c.lines+bytes.Count(p[:n], []byte("\n")), c.size+n
	return n, err
}

// CloseWrite lets net/http deliver a refusal to a client that is still sending.
func (c *guardedConn) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}
