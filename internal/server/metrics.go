package server

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type metrics struct {
	requests  *prometheus.CounterVec
	durations *prometheus.HistogramVec
}

func newMetrics(registry prometheus.Registerer) *metrics {
	return &metrics{
		requests: promauto.With(registry).NewCounterVec(prometheus.CounterOpts{
			Name: "dowser_http_requests_total", Help: "Requests answered.",
		}, []string{"route", "status"}),
		durations: promauto.With(registry).NewHistogramVec(prometheus.HistogramOpts{
			Name: "dowser_http_request_duration_seconds", Help: "Time from a request's headers to its reply.",
			// From an index in memory to a remote source's deadline.
			Buckets: []float64{25e-6, 100e-6, 250e-6, 1e-3, 2.5e-3, 10e-3, 25e-3, 0.1, 0.25, 1, 2.5, 10},
		}, []string{"route"}),
	}
}

// routeMetrics holds a route's series, so that a request looks none of them up.
type routeMetrics struct {
	ok       prometheus.Counter
	byStatus *prometheus.CounterVec
	duration prometheus.Observer
}

func (m *metrics) forRoute(name string) *routeMetrics {
	byStatus := m.requests.MustCurryWith(prometheus.Labels{"route": name})
	return &routeMetrics{byStatus.WithLabelValues("200"), byStatus, m.durations.WithLabelValues(name)}
}

func (m *routeMetrics) observe(status int, took time.Duration) {
	m.duration.Observe(took.Seconds())
	if status == http.StatusOK {
		m.ok.Inc()
	} else {
		m.byStatus.WithLabelValues(strconv.Itoa(status)).Inc()
	}
}
