package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/dowser-search/dowser/internal/api"
	"github.com/dowser-search/dowser/internal/jsonenc"
	"github.com/dowser-search/dowser/internal/mcptools"
)

func (s *Server) serveSearch(x *exchange) error {
	args, err := x.args()
	if err != nil {
		return err
	}
	response, err := s.api.Search(x.r.Context(), x.Call, args)
	if err != nil {
		return err
	}
	buf := jsonenc.NewBuffer()
	buf.Bytes = response.AppendJSON(buf.Bytes)
	response.Release() // before a slow client can keep an old index alive
	x.sendJSON(http.StatusOK, buf.Bytes)
	buf.Release()
	return nil
}

func (s *Server) serveDocsSearch(x *exchange) error {
	args, err := x.args()
	if err != nil {
		return err
	}
	answer, err := s.api.SearchDocs(x.r.Context(), x.Call, args)
	if err != nil {
		return err
	}
	buf := jsonenc.NewBuffer()
	buf.Bytes = answer.AppendJSON(buf.Bytes)
	x.sendJSON(http.StatusOK, buf.Bytes)
	buf.Release()
	return nil
}

func (s *Server) serveDocsRead(x *exchange) error {
	args, err := x.args()
	if err != nil {
		return err
	}
	reading, err := s.api.ReadDocs(x.r.Context(), x.Call, args)
	if err != nil {
		return err
	}
	body, err := json.Marshal(reading)
	if err == nil {
		x.sendJSON(http.StatusOK, body)
	}
	return err
}

// args reads a POST's arguments from its body, and any other request's from its URL.
func (x *exchange) args() (api.Args, error) {
	if x.r.Method != http.MethodPost || x.r.ContentLength == 0 {
		return api.QueryArgs(x.r.URL.RawQuery), nil
	}
	body, err := x.body()
	if err != nil {
		return api.Args{}, err
	}
	return api.JSONArgs(body)
}

var errTooLarge = &api.Error{
	Status: http.StatusRequestEntityTooLarge, Code: "too_large", Title: "Request too large",
	Detail:   fmt.Sprintf("The body is longer than %d bytes.", mcptools.MaxMessageBytes),
	Recovery: "Send a shorter request.",
}

func (x *exchange) body() ([]byte, error) {
	if x.r.ContentLength > mcptools.MaxMessageBytes {
		return nil, errTooLarge
	}
	body, err := io.ReadAll(http.MaxBytesReader(x.w, x.r.Body, mcptools.MaxMessageBytes))
	if err == nil {
		return body, nil
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, errTooLarge
	}
	return nil, api.BadRequest("The body did not arrive whole and in time.", "Send the request again.")
}
