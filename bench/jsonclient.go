package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/dowser-search/dowser/bench/load"
)

// A jsonServer is a peer that speaks JSON over HTTP.
type jsonServer struct {
	addr string
	// idle holds the light connections that searches use, as Dowser's callers do.
	idle chan *load.Conn
}

func (s *session) jsonServer(url string) *jsonServer {
	server := &jsonServer{strings.TrimPrefix(url, "http://"), make(chan *load.Conn, s.connections)}
	for range s.connections {
		server.idle <- nil // dialled at its first use
	}
	return server
}

// search posts a body and decodes the reply.
func (s *jsonServer) search(ctx context.Context, path string, body []byte, reply any) (err error) {
	conn := <-s.idle
	defer func() { s.idle <- conn }()
	request := load.Post(path, "", body)
	var text []byte
	if conn != nil {
		text, err = conn.Do(request)
	}
	if conn == nil || err != nil { // the server may have closed it while others had their turn
		if conn, err = load.Dial(ctx, s.addr); err == nil {
			text, err = conn.Do(request)
		}
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(text, reply)
}

// call is for loading and settings. The reply may be nil.
func (s *jsonServer) call(ctx context.Context, method, path string, body []byte, reply any) error {
	request, err := http.NewRequestWithContext(ctx, method, "http://"+s.addr+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return err
	case response.StatusCode >= http.StatusMultipleChoices:
		return fmt.Errorf("%s %s: %s: %.500s", method, path, response.Status, text)
	case reply == nil:
		return nil
	}
	return json.Unmarshal(text, reply)
}

// toJSON encodes strings, and lists and structs of them, which cannot fail.
func toJSON(value any) []byte {
	text, _ := json.Marshal(value)
	return text
}
