// Package admin is what an operator sees: metrics, profiles and the status page.
// None of it asks for a token, so it has a listener of its own.
//
// Its imports add routes to http.DefaultServeMux, so only the dowser command may import it.
package admin

import (
	"net/http"
	"net/http/pprof"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/dowser-search/dowser/internal/runner"
)

// New returns the handler for the admin listener. It adds the sources to the metrics.
func New(metrics *Metrics, sources []*runner.Monitor, statusPage http.Handler) http.Handler {
	metrics.registry.MustRegister(sourceCollector(sources))
	mux := http.NewServeMux()
	mux.Handle("/", statusPage)
	mux.Handle("GET /metrics", promhttp.HandlerFor(metrics.registry, promhttp.HandlerOpts{}))
	// There is no /debug/pprof/cmdline, since a command line may hold a secret.
	mux.HandleFunc("/debug/pprof/", pprof.Index)
	mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("/debug/pprof/symbol", pprof.Symbol)
	mux.HandleFunc("/debug/pprof/trace", pprof.Trace)
	return mux
}
