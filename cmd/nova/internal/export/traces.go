package export

import (
	"context"
	"errors"
	"log/slog"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"golang.org/x/time/rate"

	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/telemetry"
	"nova.home.arpa/nova/internal/version"
)

const (
	maxSpans   = 2048
	sendEvery  = time.Second
	sendTime   = 10 * time.Second
	flushTime  = time.Second
	tracesPath = "/v1/traces"
)

// TracesURL adds OTLP's path to a collector's address.
func TracesURL(endpoint string) (string, error) {
	address, err := url.Parse(endpoint)
	// The value is not quoted back, since it may hold a password.
	switch {
	case err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https":
		return "", errors.New("--otlp-endpoint needs the address of a collector's OTLP/HTTP port, such as http://localhost:4318")
	case address.User != nil || address.RawQuery != "":
		return "", errors.New("--otlp-endpoint takes no login and no query; give a key in $OTEL_EXPORTER_OTLP_HEADERS")
	}
	address.Path = strings.TrimSuffix(strings.TrimSuffix(address.Path, "/"), tracesPath) + tracesPath
	return address.String(), nil
}

// Traces turns traces on, and sends them until stop is called.
func Traces(ctx context.Context, tracesURL string) (stop func(), err error) {
	exporter, err := otlptracehttp.New(ctx, otlptracehttp.WithEndpointURL(tracesURL))
	if err != nil {
		return nil, err
	}
	waiting := newSpool(exporter)
	var mu sync.Mutex
	providers := map[pki.Role]trace.TracerProvider{}
	// Each workload is a service of its own, so that one host's traces look like a cluster's.
	telemetry.EnableTraces(func(workload pki.Role) trace.TracerProvider {
		mu.Lock()
		defer mu.Unlock()
		if providers[workload] == nil {
			providers[workload] = sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(waiting), sdktrace.WithResource(resource.NewSchemaless(
				attribute.String("service.namespace", "nova"), attribute.String("service.name", "nova-"+string(workload)), attribute.String("service.version", version.Version))))
		}
		return providers[workload]
	})
	telemetry.Offer(ctx, func() []telemetry.Reading {
		return []telemetry.Reading{telemetry.Spans.Length(int(waiting.length.Load()))}
	})
	return func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTime)
		defer cancel()
		_ = waiting.Shutdown(ctx) // A hung collector must not hold up a restart.
	}, nil
}

// spool is the SDK's batching, which would drop spans without a word, with a count of them.
type spool struct {
	sdktrace.SpanProcessor
	length atomic.Int64
}

func newSpool(exporter sdktrace.SpanExporter) *spool {
	s := &spool{}
	s.SpanProcessor = sdktrace.NewBatchSpanProcessor(&sender{SpanExporter: exporter, length: &s.length, complaints: rate.Sometimes{Interval: time.Minute}},
		sdktrace.WithMaxQueueSize(maxSpans), sdktrace.WithBatchTimeout(sendEvery), sdktrace.WithExportTimeout(sendTime))
	return s
}

func (s *spool) OnEnd(span sdktrace.ReadOnlySpan) {
	if !span.SpanContext().IsSampled() {
		return
	}
	if s.length.Add(1) > maxSpans {
		s.length.Add(-1)
		telemetry.Spans.Dropped(1)
		return
	}
	s.SpanProcessor.OnEnd(span)
}

type sender struct {
	sdktrace.SpanExporter
	length     *atomic.Int64
	complaints rate.Sometimes
}

// ExportSpans keeps a failure from the SDK, which would log each one.
func (s *sender) ExportSpans(ctx context.Context, spans []sdktrace.ReadOnlySpan) error {
	defer s.length.Add(-int64(len(spans)))
	if err := s.SpanExporter.ExportSpans(ctx, spans); err != nil {
		telemetry.Spans.Dropped(len(spans))
		s.complaints.Do(func() { slog.Warn("the collector does not take traces, so they are dropped", "error", err) })
	}
	return nil
}
