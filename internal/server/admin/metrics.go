package admin

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/dowser-search/dowser/internal/api"
)

// Metrics counts calls and requests for Prometheus. It implements api.Metrics and server.Metrics.
type Metrics struct {
	registry *prometheus.Registry
	// calls is indexed by api.Tool, so that a call looks up no label.
	calls                                      []prometheus.Counter
	errors, categoryFailures, tokens, requests *prometheus.CounterVec
	durations                                  *prometheus.HistogramVec
}

// NewMetrics returns metrics that all stand at zero. lostLogLines counts what the log has dropped.
func NewMetrics(version string, categories []string, lostLogLines func() int64) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	add.NewGauge(prometheus.GaugeOpts{Name: "dowser_build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": version}}).Set(1)
	add.NewCounterFunc(prometheus.CounterOpts{
		Name: "dowser_log_lines_lost_total", Help: "Log lines that were dropped, or could not be written.",
	}, func() float64 { return float64(lostLogLines()) })
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return add.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	m := &Metrics{
		registry:         registry,
		errors:           counter("dowser_errors_total", "Errors sent to callers.", "code"),
		categoryFailures: counter("dowser_category_failures_total", "Searches in which a permitted category did not answer.", "category"),
		tokens:           counter("dowser_token_checks_total", "Checks of tokens that were not in the cache.", "outcome"),
		requests:         counter("dowser_http_requests_total", "Requests answered.", "route", "status"),
		durations: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "dowser_http_request_duration_seconds", Help: "Time from a request's headers to its reply.",
			// The buckets reach from an index in memory to a remote source's deadline.
			Buckets: []float64{25e-6, 100e-6, 250e-6, 1e-3, 2.5e-3, 10e-3, 25e-3, 0.1, 0.25, 1, 2.5, 10},
		}, []string{"route"}),
	}
	calls := counter("dowser_calls_total", "Calls that passed the rate limit, over REST and MCP.", "tool")
	for _, tool := range api.Tools {
		m.calls = append(m.calls, calls.WithLabelValues(tool.String()))
	}
	// An alert on a rate sees the first failure only if the series began at zero.
	for _, category := range categories {
		m.categoryFailures.WithLabelValues(category)
	}
	return m
}

// Called implements api.Metrics.
func (m *Metrics) Called(tool api.Tool) { m.calls[tool].Inc() }

// Failed implements api.Metrics.
func (m *Metrics) Failed(code string) { m.errors.WithLabelValues(code).Inc() }

// CategoryFailed implements api.Metrics.
func (m *Metrics) CategoryFailed(category string) { m.categoryFailures.WithLabelValues(category).Inc() }

// TokenChecked implements api.Metrics.
func (m *Metrics) TokenChecked(outcome string) { m.tokens.WithLabelValues(outcome).Inc() }

// Route implements server.Metrics. It looks the usual series up once, and not for each request.
func (m *Metrics) Route(name string) func(status int, took time.Duration) {
	ok, duration := m.requests.WithLabelValues(name, "200"), m.durations.WithLabelValues(name)
	return func(status int, took time.Duration) {
		duration.Observe(took.Seconds())
		if status == http.StatusOK {
			ok.Inc()
		} else {
			m.requests.WithLabelValues(name, strconv.Itoa(status)).Inc()
		}
	}
}
