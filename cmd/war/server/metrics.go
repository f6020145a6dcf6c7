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
	// These are Program.Counts, by kind of unit.
	agents, awake, instructions, errors, bytes *prometheus.GaugeVec
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	with := promauto.With(registry)
	byKind := func(name, help string) *prometheus.GaugeVec {
		return with.NewGaugeVec(prometheus.GaugeOpts{Name: "btlua_" + name, Help: help}, []string{"zone", "kind"})
	}
	return &metrics{
		agents:       byKind("agents", "Open agents."),
		awake:        byKind("awake", "Agents that are not asleep."),
		instructions: byKind("instructions", "Instructions since the node started."),
		errors:       byKind("errors", "Errors since the node started."),
		bytes:        byKind("bytes", "Bytes allocated since the node started."),
		handler:      promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		frame:        with.NewGaugeVec(prometheus.GaugeOpts{Name: "war_frame", Help: "The frame that a zone has reached."}, []string{"zone"}),
		sentBytes:    with.NewCounterVec(prometheus.CounterOpts{Name: "war_sent_bytes_total", Help: "Bytes sent to other zones."}, []string{"zone"}),
	}
}

func (m *metrics) sent(zone, bytes int) {
	m.sentBytes.WithLabelValues(strconv.Itoa(zone)).Add(float64(bytes))
}

func (m *metrics) observe(w *sim.World) {
	zone := strconv.Itoa(w.Zone)
	m.frame.WithLabelValues(zone).Set(float64(w.Frame))
	for kind, count := range w.Program().Counts().Kinds {
		for gauge, value := range map[*prometheus.GaugeVec]int64{
			m.agents: int64(count.Agents), m.awake: int64(count.Awake),
			m.instructions: count.Instructions, m.errors: count.Errors, m.bytes: count.Bytes,
		} {
			gauge.WithLabelValues(zone, kind).Set(float64(value))
		}
	}
}
