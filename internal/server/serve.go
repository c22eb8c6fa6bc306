package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"
)

const (
	// maxHeaderBytes leaves room for a token that lists some thousands of organizations.
	maxHeaderBytes = 512 << 10
	// readTimeout covers a request's headers and body together.
	readTimeout  = 10 * time.Second
	writeTimeout = time.Minute
	// idleTimeout is longer than load balancers keep a connection, so that they close first.
	idleTimeout = 11 * time.Minute
	// drainTimeout ends before the 30 seconds after which Kubernetes kills.
	drainTimeout = 20 * time.Second
)

// Serve answers on public, and on private, if that is not nil, with admin.
// When ctx ends it turns /readyz off, waits for drain_delay, and returns
// once the requests under way have been answered.
func (s *Server) Serve(ctx context.Context, public, private net.Listener, admin http.Handler) error {
	failed := make(chan error, 2)
	start := func(handler http.Handler, listener net.Listener) *http.Server {
		server := &http.Server{
			Handler: handler, MaxHeaderBytes: maxHeaderBytes,
			ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
			ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
		}
		listener = guardHeaders(server, listener)
		go func() { failed <- server.Serve(listener) }()
		return server
	}
	server := start(s, public)
	defer server.Close()
	if private != nil {
		defer start(s.guardAdmin(admin), private).Close()
	}

	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return s.drain(context.WithoutCancel(ctx), server)
	}
}

func (s *Server) drain(ctx context.Context, server *http.Server) error {
	s.draining.Store(true)
	s.log.InfoContext(ctx, "draining", "delay", s.options.DrainDelay)
	time.Sleep(s.options.DrainDelay)

	ctx, cancel := context.WithTimeout(ctx, drainTimeout)
	defer cancel()
	err := server.Shutdown(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		s.log.WarnContext(ctx, "closing the connections that did not finish", "after", drainTimeout)
		return nil
	}
	return err
}

// guardAdmin checks Host as the public listener does. The pages need no
// token, so that is all that keeps another site's page from reading them.
func (s *Server) guardAdmin(pages http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Scrapers find a server under all kinds of names, and metrics hold nothing of a caller's.
		if r.URL.Path != "/metrics" && !s.gate.knowsHost(r.Host) {
			http.Error(w, "unknown Host: use localhost, an IP address or a name listed under hosts", http.StatusForbidden)
			return
		}
		pages.ServeHTTP(w, r)
	})
}
