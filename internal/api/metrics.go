package api

import (
	"log/slog"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/dowser-search/dowser/internal/cli/logbuf"
	"github.com/dowser-search/dowser/internal/config"
)

// metrics counts calls. Every label's value is ours or the config's, never a caller's.
type metrics struct {
	registry                          *prometheus.Registry
	searches, docsSearches, docsReads prometheus.Counter
	errors, categoryFailures, tokens  *prometheus.CounterVec
}

func newMetrics(categories []config.Category, log *slog.Logger) *metrics {
	registry := prometheus.NewRegistry()
	counter := func(name, help, label string) *prometheus.CounterVec {
		return promauto.With(registry).NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{label})
	}
	calls := counter("dowser_calls_total", "Calls that passed the rate limit, over REST and MCP.", "tool")
	m := &metrics{
		registry:         registry,
		searches:         calls.WithLabelValues("get_search"),
		docsSearches:     calls.WithLabelValues("search_docs"),
		docsReads:        calls.WithLabelValues("read_docs"),
		errors:           counter("dowser_errors_total", "Errors sent to callers.", "code"),
		categoryFailures: counter("dowser_category_failures_total", "Searches in which a permitted category did not answer.", "category"),
		tokens:           counter("dowser_token_checks_total", "Checks of tokens that were not in the cache.", "outcome"),
	}
	promauto.With(registry).NewCounterFunc(prometheus.CounterOpts{
		Name: "dowser_log_lines_lost_total", Help: "Log lines that were dropped, or could not be written.",
	}, func() float64 { return float64(logbuf.Lost(log)) })
	// An alert on a rate sees the first failure only if the series began at zero.
	for i := range categories {
		m.categoryFailures.WithLabelValues(categories[i].Name)
	}
	return m
}

// Metrics returns the registry that holds the API's metrics, and that transports add theirs to.
func (a *API) Metrics() *prometheus.Registry { return a.metrics.registry }
