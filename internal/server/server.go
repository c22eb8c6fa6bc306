// Package server is Dowser's HTTP interface: the REST routes, the MCP
// endpoints, and the guards that stand before them.
package server

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dowser-search/dowser/internal/api"
	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/runner"
)

// Options are the parts of a Server. The API's config must have its PublicURL by now.
type Options struct {
	API     *api.API
	Sources []*runner.Monitor
	Version string
	Log     *slog.Logger
	// Extra, if set, gets every other path, behind the same checks of Host and Origin.
	Extra http.Handler
}

// Server is an http.Handler for every route.
type Server struct {
	api     *api.API
	config  *config.Config
	sources []*runner.Monitor
	version string
	log     *slog.Logger

	gate     *gate
	routes   map[string]*route
	fallback *route
	draining atomic.Bool
}

// New returns a server for whatever the API has configured.
func New(o Options) *Server {
	s := &Server{api: o.API, config: o.API.Config(), sources: o.Sources, version: o.Version, log: o.Log}
	s.gate = newGate(s.config)
	s.addRoutes(o.Extra)
	return s
}

// exchange is one request on its way to a reply.
type exchange struct {
	w http.ResponseWriter
	r *http.Request
	api.Call
	// status is what the metrics and the log record.
	status int
	// requestID backs the header's value, which saves an allocation.
	requestID [1]string
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start := time.Now()
	route, ok := s.routes[r.URL.Path]
	if !ok {
		route = s.fallback
	}
	x := &exchange{w: w, r: r, status: http.StatusOK}
	x.RequestID = api.NewRequestID(start)
	x.requestID[0] = x.RequestID
	w.Header()["X-Request-Id"] = x.requestID[:]

	if err := s.dispatch(x, route); err != nil {
		s.fail(x, route, err)
	}

	took := time.Since(start)
	route.metrics.observe(x.status, took)
	// The route stands for the URL, whose query is private.
	if ctx := context.Background(); s.log.Enabled(ctx, slog.LevelDebug) {
		s.log.DebugContext(ctx, "request", "request_id", x.RequestID, "method", r.Method, "route", route.name, "status", x.status, "took", took)
	}
}

func (s *Server) dispatch(x *exchange, route *route) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = api.Panicked(value)
		}
	}()
	if err := s.gate.check(x, route.reach); err != nil {
		return err
	}
	if isPreflight(x.r) {
		x.allowPreflight()
		return nil
	}
	// A client that probes with another method still learns where to sign in.
	if route.identify != nil {
		x.Client = s.clientOf(x.r, route.channel)
		if x.Caller, err = route.identify(x); err != nil {
			return err
		}
	}
	if route.methods != nil && !slices.Contains(route.methods, x.r.Method) {
		allowed := strings.Join(route.methods, ", ")
		x.w.Header().Set("Allow", allowed)
		return &api.Error{
			Status: http.StatusMethodNotAllowed, Code: "method_not_allowed", Title: "Method not allowed",
			Detail: "This route does not take this method.", Recovery: "Use one of: " + allowed + ".",
		}
	}
	return route.serve(x)
}
