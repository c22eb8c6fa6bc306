package admin

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/dowser-search/dowser/internal/runner"
)

var (
	sourceSize    = sourceGauge("size", "Rows, sections or keys in the last good load.")
	sourceLeftOut = sourceGauge("left_out", "Rows or pages that the last good load, or a live source's recent answers, left out.")
	sourceLoaded  = sourceGauge("loaded_timestamp_seconds", "When the last good load or probe ended; 0 if there was none.")
	sourceLag     = sourceGauge("lag_seconds", "How long a removal from the source can take to show at present.")
	sourceUsable  = sourceGauge("usable", "1 if searches get their answers from the source.")
	sourceFailing = sourceGauge("failing", "1 while the source's loads, polls or calls are failing.")
)

func sourceGauge(name, help string) *prometheus.Desc {
	return prometheus.NewDesc("dowser_source_"+name, help, []string{"source"}, nil)
}

// sourceCollector reads each source's status at each scrape.
type sourceCollector []*runner.Monitor

func (sourceCollector) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{sourceSize, sourceLeftOut, sourceLoaded, sourceLag, sourceUsable, sourceFailing} {
		out <- desc
	}
}

func (c sourceCollector) Collect(out chan<- prometheus.Metric) {
	for _, source := range c {
		status := source.Status()
		gauge := func(desc *prometheus.Desc, value float64) {
			out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, status.Name)
		}
		gauge(sourceSize, float64(status.Size))
		gauge(sourceLeftOut, float64(status.LeftOut+status.Omitted.Count))
		gauge(sourceLoaded, float64(max(status.Loaded.Unix(), 0)))
		gauge(sourceLag, status.CurrentLag().Seconds())
		gauge(sourceUsable, oneIf(status.Serving()))
		gauge(sourceFailing, oneIf(status.Failing()))
	}
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
