package server

import "net/http"

func serveAlive(x *exchange) error {
	x.sendJSON(http.StatusOK, []byte(`{"status":"ok"}`))
	return nil
}

// serveReady names no source, since anyone may ask.
func (s *Server) serveReady(x *exchange) error {
	state, status := s.readiness(x.r.URL.Query().Has("strict")), http.StatusServiceUnavailable
	if state == "ok" {
		status = http.StatusOK
	}
	x.sendJSON(status, []byte(`{"status":"`+state+`"}`))
	return nil
}

func (s *Server) readiness(strict bool) string {
	if s.draining.Load() {
		return "draining"
	}
	state := "ok"
	for _, source := range s.board.Sources() {
		if !source.Status().Settled {
			return "loading"
		}
		if strict && source.Usable() != nil {
			state = "failing"
		}
	}
	return state
}
