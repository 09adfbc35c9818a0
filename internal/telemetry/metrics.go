package telemetry

import (
	"runtime"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/version"
)

// seconds run from a parser's millisecond to a slow model's half minute.
var seconds = []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, .75, 1, 1.5, 2.5, 5, 10, 30}

type instruments struct {
	turns, actions, engineCalls, calls, requests, dropped     *prometheus.CounterVec
	responseSeconds, stageSeconds, engineSeconds, callSeconds *prometheus.HistogramVec
}

// meters is nil while metrics are off.
var meters atomic.Pointer[instruments]

// EnableMetrics starts counting, and returns what a scrape reads. It must come before any workload starts.
func EnableMetrics() prometheus.Gatherer {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), &readers)
	registered := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return registered.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	histogram := func(name, help string, labels ...string) *prometheus.HistogramVec {
		return registered.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: seconds}, labels)
	}
	registered.NewGauge(prometheus.GaugeOpts{
		Name: "nova_build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": version.Version, "goversion": runtime.Version()},
	}).Set(1)
	m := &instruments{
		turns:           counter("nova_turns_total", "Turns that have ended.", "channel", "tier", "ending"),
		responseSeconds: histogram("nova_turn_response_seconds", "From the end of a request's words to the first sentence of the reply.", "channel", "tier"),
		stageSeconds:    histogram("nova_turn_stage_seconds", "Time in each stage of a turn.", "stage"),
		actions:         counter("nova_actions_total", "Actions on devices that the gate has decided.", "channel", "verdict"),
		engineCalls:     counter("nova_engine_calls_total", "Calls to engines.", "role", "result"),
		engineSeconds:   histogram("nova_engine_call_seconds", "Time that an engine took over a call that succeeded.", "role"),
		calls:           counter("nova_rpc_calls_total", "gRPC calls that a workload has finished serving.", "workload", "method", "code"),
		callSeconds:     histogram("nova_rpc_call_seconds", "Time in which a workload served a gRPC call that is no stream.", "workload", "method"),
		requests:        counter("nova_http_requests_total", "HTTP requests that the dashboard has finished serving.", "code"),
		dropped:         counter("nova_queue_dropped_total", "What a full or failing queue has lost or turned away.", "queue"),
	}
	// A series that first appears at 1 hides that first loss from rate().
	for _, queue := range queues {
		m.dropped.WithLabelValues(string(queue))
	}
	meters.Store(m)
	rpc.Observe(observeCalls)
	return registry
}

// Queue is a bounded queue.
type Queue string

// The queues. docs/observability.md says what each loses.
const (
	Activity            Queue = "activity"
	Announcements       Queue = "announcements"
	Approvals           Queue = "approvals"
	BackgroundSpeech    Queue = "background_speech"
	Events              Queue = "events"
	Gate                Queue = "gate"
	HomeAssistantEvents Queue = "home_assistant_events"
	Messages            Queue = "messages"
	NATS                Queue = "nats"
	SatelliteOutbox     Queue = "satellite_outbox"
	Spans               Queue = "spans"
)

var queues = []Queue{Activity, Announcements, Approvals, BackgroundSpeech, Events, Gate, HomeAssistantEvents, Messages, NATS, SatelliteOutbox, Spans}

// Dropped counts what the queue has lost or turned away.
func (q Queue) Dropped(count int) {
	if m := meters.Load(); m != nil && count > 0 {
		m.dropped.WithLabelValues(string(q)).Add(float64(count))
	}
}

// Length is a reading of how much waits in the queue.
func (q Queue) Length(length int) Reading { return QueueLength.Of(length, string(q)) }
