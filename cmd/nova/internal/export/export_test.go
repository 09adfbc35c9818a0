package export

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"

	"nova.home.arpa/nova/internal/telemetry"
)

func TestMetricsStayOnLoopbackUnlessAHostIsNamed(t *testing.T) {
	for given, want := range map[string]string{
		"9464": "127.0.0.1:9464", ":9464": "127.0.0.1:9464", "0.0.0.0:9464": "0.0.0.0:9464", "[::]:9464": "[::]:9464",
		"localhost": "", "70000": "", "http://attic:9464": "",
	} {
		if got, err := MetricsAddress(given); got != want || (err != nil) != (want == "") {
			t.Errorf("%q gave %q (%v), want %q", given, got, err, want)
		}
	}
}

func TestACollectorIsNamedWithOrWithoutItsPath(t *testing.T) {
	for given, want := range map[string]string{
		"http://attic:4318": "http://attic:4318/v1/traces", "http://attic:4318/v1/traces/": "http://attic:4318/v1/traces", "https://attic/otlp/": "https://attic/otlp/v1/traces",
		"attic:4318": "", "http://:4318": "", "https://nova:word@attic": "", "https://attic?key=word": "",
	} {
		if got, err := TracesURL(given); got != want || (err != nil) != (want == "") {
			t.Errorf("%q gave %q (%v), want %q", given, got, err, want)
		}
	}
}

// slowCollector takes nothing until it is woken.
type slowCollector struct {
	woken chan struct{}
	taken atomic.Int64
}

func (c *slowCollector) ExportSpans(_ context.Context, spans []sdktrace.ReadOnlySpan) error {
	<-c.woken
	c.taken.Add(int64(len(spans)))
	return nil
}

func (*slowCollector) Shutdown(context.Context) error { return nil }

func TestAHungCollectorTakesNoTimeAndEverySpanIsSentOrCounted(t *testing.T) {
	const extra = 123
	metrics := telemetry.EnableMetrics()
	synctest.Test(t, func(t *testing.T) {
		collector := &slowCollector{woken: make(chan struct{})}
		provider := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(newSpool(collector)))
		began := time.Now()
		for range maxSpans + extra {
			_, span := provider.Tracer("").Start(t.Context(), "work")
			span.End()
		}
		if waited := time.Since(began); waited != 0 {
			t.Errorf("ending spans waited %v", waited)
		}
		close(collector.woken)
		if err := provider.Shutdown(t.Context()); err != nil || collector.taken.Load() != maxSpans {
			t.Errorf("the collector got %d spans (%v), want %d", collector.taken.Load(), err, maxSpans)
		}
	})
	families, err := metrics.Gather()
	dropped := 0.0
	for _, family := range families {
		for _, series := range family.GetMetric() {
			if family.GetName() == "nova_queue_dropped_total" {
				dropped += series.GetCounter().GetValue()
			}
		}
	}
	if dropped != extra {
		t.Errorf("%v were counted as dropped (%v), want %d", dropped, err, extra)
	}
}
