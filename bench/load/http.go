package load

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http/httputil"
	"slices"
	"strconv"
	"time"
)

// checkEvery leaves most replies unread under load, since the client shares its cores with the servers.
const checkEvery = 64

// Request is an HTTP request as it goes on the wire.
type Request []byte

// Get returns a request for a path with its query. The token may be empty.
func Get(target, token string) Request { return request("GET", target, token, "", nil) }

// Post returns a request with a JSON body, and the headers that MCP wants.
func Post(target, token string, body []byte) Request {
	return request("POST", target, token, "Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\n"+
		"MCP-Protocol-Version: 2025-11-25\r\nContent-Length: "+strconv.Itoa(len(body))+"\r\n", body)
}

func request(method, target, token, headers string, body []byte) Request {
	if token != "" {
		headers += "Authorization: Bearer " + token + "\r\n"
	}
	return fmt.Appendf(nil, "%s %s HTTP/1.1\r\nHost: 127.0.0.1\r\n%s\r\n%s", method, target, headers, body)
}

func (r Request) token() string {
	_, rest, _ := bytes.Cut(r, []byte("Bearer "))
	token, _, _ := bytes.Cut(rest, []byte("\r\n"))
	return string(token)
}

// Conn is an HTTP connection that does next to no work. net/http's client
// would take more of the shared cores than the servers do, and flatter the slower ones.
type Conn struct {
	conn net.Conn
	in   *bufio.Reader
	body []byte
}

// Dial connects to a loopback address until ctx ends.
func Dial(ctx context.Context, addr string) (*Conn, error) {
	conn, err := (&net.Dialer{Timeout: 10 * time.Second}).DialContext(ctx, "tcp", addr)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	return &Conn{conn: conn, in: bufio.NewReaderSize(conn, 64<<10)}, nil
}

// Do returns the reply's body, valid until the next call. Any status but 200 is an error.
func (c *Conn) Do(r Request) ([]byte, error) {
	if _, err := c.conn.Write(r); err != nil {
		return nil, err
	}
	line, err := c.in.ReadSlice('\n')
	var refusal string
	if !bytes.HasPrefix(line, []byte("HTTP/1.1 200")) {
		refusal = string(bytes.TrimSpace(line))
	}
	length := -1
	for err == nil && len(line) > len("\r\n") {
		line, err = c.in.ReadSlice('\n')
		if name, value, _ := bytes.Cut(line, []byte(":")); bytes.EqualFold(name, []byte("Content-Length")) {
			length, err = strconv.Atoi(string(bytes.TrimSpace(value)))
		}
	}
	if err == nil {
		err = c.readBody(length)
	}
	if err == nil && refusal != "" {
		err = fmt.Errorf("%s: %s", refusal, c.body)
	}
	return c.body, err
}

func (c *Conn) readBody(length int) error {
	if length >= 0 {
		c.body = slices.Grow(c.body[:0], length)[:length]
		_, err := io.ReadFull(c.in, c.body)
		return err
	}
	body := bytes.NewBuffer(c.body[:0])
	if _, err := body.ReadFrom(httputil.NewChunkedReader(c.in)); err != nil {
		return err
	}
	c.body = body.Bytes()
	_, err := c.in.Discard(len("\r\n"))
	return err
}

// Check returns an error for a reply whose status was 200, but which says that a tool, a category or the call itself failed.
func Check(reply []byte) error {
	for _, sign := range []string{`"isError":true`, `"failed":[`, `],\n  \"failed\": [`, `"error":{"code":`} {
		if bytes.Contains(reply, []byte(sign)) {
			return fmt.Errorf("the call failed: %.300s", reply)
		}
	}
	return nil
}

// HTTP returns a contender that sends the requests over so many connections, which last until ctx ends.
func HTTP(ctx context.Context, name, addr string, connections int, requests []Request) (Contender, error) {
	c := Contender{Name: name, Calls: len(requests)}
	for range connections {
		conn, err := Dial(ctx, addr)
		if err != nil {
			return c, err
		}
		c.Clients = append(c.Clients, func(call int) error {
			reply, err := conn.Do(requests[call])
			if err == nil && call%checkEvery == 0 {
				err = Check(reply)
			}
			return err
		})
	}
	return c, nil
}

// Typical returns the reply nearest the mean size among those to a spread of the requests,
// which takes in each token's first use, as that is measured apart.
func Typical(ctx context.Context, addr string, requests []Request) ([]byte, error) {
	conn, err := Dial(ctx, addr)
	if err != nil {
		return nil, err
	}
	var replies [][]byte
	used := map[string]bool{}
	for i, r := range requests {
		sampled, token := i%(len(requests)/5000+1) == 0, r.token()
		if used[token] && !sampled {
			continue
		}
		reply, err := conn.Do(r)
		if err != nil {
			return nil, err
		}
		if used[token] = true; sampled {
			replies = append(replies, slices.Clone(reply))
		}
	}
	mean := len(slices.Concat(replies...)) / len(replies)
	offMean := func(reply []byte) int { return max(len(reply)-mean, mean-len(reply)) }
	return slices.MinFunc(replies, func(a, b []byte) int { return offMean(a) - offMean(b) }), nil
}
