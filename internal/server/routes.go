package server

import (
	"net/http"

	"github.com/dowser-search/dowser/internal/api"
	"github.com/dowser-search/dowser/internal/server/mcptools"
	"github.com/dowser-search/dowser/web"
)

// route is a path, who may ask for it, and what answers.
type route struct {
	reach reach
	// methods is nil where serve decides.
	methods []string
	// identify is nil, and channel empty, where there is no caller to know.
	identify func(*exchange) (*api.Caller, error)
	channel  api.Channel
	serve    func(*exchange) error
	// resource is the MCP endpoint whose metadata a 401 points to; empty for the server as a whole.
	resource string

	name    string
	metrics *routeMetrics
}

var (
	get       = []string{http.MethodGet, http.MethodHead}
	getOrPost = []string{http.MethodGet, http.MethodHead, http.MethodPost}
	post      = []string{http.MethodPost}
)

func (s *Server) addRoutes(extra http.Handler) {
	s.routes = map[string]*route{
		"/healthz":      {reach: anyHost, methods: get, serve: serveAlive},
		"/readyz":       {reach: anyHost, methods: get, serve: s.serveReady},
		"/openapi.json": publicFile("application/json", s.openAPI()),
		"/omnibox.js":   publicFile("text/javascript; charset=utf-8", web.Omnibox),
	}
	s.addResourceMetadata("")

	// Clients sign in only on a 401, so with records /mcp always asks for a token.
	identify := s.identifyReader
	if s.api.HasRecords() {
		identify = s.identifyBearer
		s.addREST("/api/search", identify, s.search)
	}
	s.addMCP("/mcp", identify, mcptools.AllTools(s.api))

	if s.api.HasDocs() {
		s.addREST("/api/docs/search", s.identifyReader, s.searchDocs)
		s.addREST("/api/docs/read", s.identifyReader, s.readDocs)
		s.addMCP("/mcp/docs", s.identifyReader, mcptools.DocsTools(s.api))
		s.addMCP("/mcp/research", s.identifyReader, mcptools.ResearchTools(s.api))
	}

	metrics := newMetrics(s.api.Metrics())
	for path, route := range s.routes {
		route.name, route.metrics = path, metrics.forRoute(path)
	}
	s.fallback = &route{name: "other", metrics: metrics.forRoute("other"), serve: serveNotFound}
	if extra != nil {
		s.fallback.serve = func(x *exchange) error { return x.delegate(extra) }
	}
}

func (s *Server) addREST(path string, identify func(*exchange) (*api.Caller, error), answer operation) {
	s.routes[path] = &route{methods: getOrPost, identify: identify, channel: api.REST, serve: answer.serve}
}

func (s *Server) addMCP(path string, identify func(*exchange) (*api.Caller, error), tools []mcptools.Tool) {
	endpoint := mcptools.NewEndpoint(s.api, s.version, tools)
	s.routes[path] = &route{methods: post, identify: identify, channel: api.MCP, resource: path, serve: func(x *exchange) error {
		body, err := x.body()
		if err == nil {
			x.status, err = endpoint.Serve(x.w, x.r, x.Call, body)
		}
		return err
	}}
	s.addResourceMetadata(path)
}

func serveNotFound(*exchange) error {
	return api.NotFound("This server has no such route.",
		"See /openapi.json for the routes. Those of a search with nothing configured are left out.")
}
