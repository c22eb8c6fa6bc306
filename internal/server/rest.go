package server

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"

	"github.com/dowser-search/dowser/internal/api"
	"github.com/dowser-search/dowser/internal/fair"
	"github.com/dowser-search/dowser/internal/server/wire"
)

// serveREST runs the operation in its caller's turn, which lasts from before the body is read until the reply is sent.
func (s *Server) serveREST(x *exchange, op wire.Operation) error {
	turn, err := x.Caller.Admit(fair.Call)
	if err != nil {
		return err
	}
	defer turn.End()
	var body []byte
	if x.r.Method == http.MethodPost && x.r.ContentLength != 0 {
		body, err = x.body()
		if err != nil {
			return err
		}
	}

	ctx := fair.WithTurn(x.r.Context(), turn)
	if err := turn.Start(ctx); err != nil {
		return err
	}
	args := wire.QueryArgs(x.r.URL.RawQuery)
	if body != nil {
		args, err = wire.BodyArgs(body, x.r.URL.RawQuery)
		if err != nil {
			return err
		}
	}
	buf := wire.NewBuffer()
	defer buf.Release()
	buf.Bytes, err = op(ctx, s.api, x.Call, args, buf.Bytes)
	if err != nil {
		return err
	}

	turn.Pause()
	x.sendJSON(http.StatusOK, buf.Bytes)
	return nil
}

var errTooLarge = &api.Error{
	Status: http.StatusRequestEntityTooLarge, Code: "too_large", Title: "Request too large",
	Detail:   fmt.Sprintf("The body is longer than %d bytes.", api.MaxBodyBytes),
	Recovery: "Send a shorter request.",
}

func (x *exchange) body() ([]byte, error) {
	if x.r.ContentLength > api.MaxBodyBytes {
		return nil, errTooLarge
	}
	body := bytes.NewBuffer(make([]byte, 0, x.r.ContentLength+bytes.MinRead))
	_, err := body.ReadFrom(http.MaxBytesReader(x.w, x.r.Body, api.MaxBodyBytes))
	if err == nil {
		return body.Bytes(), nil
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, errTooLarge
	}
	return nil, api.BadRequest("The body did not arrive whole and in time.", "Send the request again.")
}
