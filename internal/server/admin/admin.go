// Package admin is what an operator sees: metrics, profiles and a status page.
// None of it asks for a token, so it has a listener of its own.
package admin

import (
	"net/http"
	"net/http/pprof"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/dowser-search/dowser/internal/api"
	"github.com/dowser-search/dowser/internal/runner"
)

// New returns the handler for the admin listener.
func New(a *api.API, sources []*runner.Monitor, version string) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "dowser_build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": version},
		}, func() float64 { return 1 }),
		sourceCollector(sources),
	)
	status := &statusPage{api: a, sources: sources, version: version}

	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(prometheus.Gatherers{registry, a.Metrics()}, promhttp.HandlerOpts{}))
	mux.Handle("GET /{$}", status)
	mux.Handle("GET /status", status)
	mux.HandleFunc("GET /status.js", serveScript)
	// There is no /debug/pprof/cmdline, since a command line may hold a secret.
	mux.HandleFunc("/debug/pprof/", pprof.Index)
	mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("/debug/pprof/symbol", pprof.Symbol)
	mux.HandleFunc("/debug/pprof/trace", pprof.Trace)
	return mux
}
