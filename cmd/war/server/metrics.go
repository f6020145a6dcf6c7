package main

import (
	"net/http"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/btlua/btlua/cmd/war/sim"
)

// metrics are a node's figures for Prometheus. Each zone writes its own, between two frames.
type metrics struct {
	handler   http.Handler
	frame     *prometheus.GaugeVec
	sentBytes *prometheus.CounterVec
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	with := promauto.With(registry)
	return &metrics{
		handler:   promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		frame:     with.NewGaugeVec(prometheus.GaugeOpts{Name: "war_frame", Help: "The frame that a zone has reached."}, []string{"zone"}),
		sentBytes: with.NewCounterVec(prometheus.CounterOpts{Name: "war_sent_bytes_total", Help: "Bytes sent to other zones."}, []string{"zone"}),
	}
}

func (m *metrics) sent(zone, bytes int) {
	m.sentBytes.WithLabelValues(strconv.Itoa(zone)).Add(float64(bytes))
}

func (m *metrics) observe(w *sim.World) {
	m.frame.WithLabelValues(strconv.Itoa(w.Zone)).Set(float64(w.Frame))
}
