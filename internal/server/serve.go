package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/dowser-search/dowser/internal/server/admin"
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

// Serve answers on public, and on private, if that is not nil, with the admin
// pages. When ctx ends it turns /readyz off, waits for drain_delay, and returns
// once the requests under way have been answered.
func (s *Server) Serve(ctx context.Context, public, private net.Listener) error {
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
		defer start(s.adminHandler(), private).Close()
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
	s.log.InfoContext(ctx, "draining", "delay", s.config.DrainDelay)
	time.Sleep(s.config.DrainDelay)

	ctx, cancel := context.WithTimeout(ctx, drainTimeout)
	defer cancel()
	err := server.Shutdown(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		s.log.WarnContext(ctx, "closing the connections that did not finish", "after", drainTimeout)
		return nil
	}
	return err
}

// adminHandler checks Host as the public listener does. The pages need no
// token, so that is all that keeps another site's page from reading them.
func (s *Server) adminHandler() http.Handler {
	pages := admin.New(s.api, s.sources, s.version)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Scrapers find a server under all kinds of names, and metrics hold nothing of a caller's.
		if r.URL.Path != "/metrics" && !s.gate.knowsHost(r.Host) {
			http.Error(w, "unknown Host: use localhost, an IP address or a name listed under hosts", http.StatusForbidden)
			return
		}
		pages.ServeHTTP(w, r)
	})
}
