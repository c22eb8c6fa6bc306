package admin

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/dowser-search/dowser/internal/health"
)

var (
	sourceSize    = sourceGauge("size", "Rows or sections in the last good load.")
	sourceLoaded  = sourceGauge("loaded_timestamp_seconds", "When the last good load ended; 0 if there was none.")
	sourceUsable  = sourceGauge("usable", "1 if the source's data is being served.")
	sourceFailing = sourceGauge("failing", "1 if the latest load failed.")
)

func sourceGauge(name, help string) *prometheus.Desc {
	return prometheus.NewDesc("dowser_source_"+name, help, []string{"source"}, nil)
}

// sourceCollector reads the board at each scrape.
type sourceCollector struct{ board *health.Board }

func (sourceCollector) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{sourceSize, sourceLoaded, sourceUsable, sourceFailing} {
		out <- desc
	}
}

func (c sourceCollector) Collect(out chan<- prometheus.Metric) {
	for _, source := range c.board.Sources() {
		status := source.Status()
		gauge := func(desc *prometheus.Desc, value float64) {
			out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, status.Name)
		}
		gauge(sourceSize, float64(status.Size))
		gauge(sourceLoaded, float64(max(status.Loaded.Unix(), 0)))
		gauge(sourceUsable, oneIf(source.Usable() == nil))
		gauge(sourceFailing, oneIf(status.Err != nil))
	}
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
