// Package telemetry is all that Nova measures and traces. Until a process turns them on, every call
// here does nothing; after that, none waits for anything outside the process.
//
// Labels and attributes take their values from the source alone: never from words, an error's text
// or a name that the household chose, since even a room or an engine may be named after a person.
package telemetry

import (
	"context"
	"strings"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"

	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

const scope = "nova.home.arpa/nova"

var providers atomic.Pointer[func(pki.Role) trace.TracerProvider]

// EnableTraces has each workload trace with its provider. It must come before any workload starts.
func EnableTraces(provider func(pki.Role) trace.TracerProvider) {
	providers.Store(&provider)
	rpc.Observe(observeCalls)
}

// begin starts a workload's span, and a trace if ctx is in none.
func begin(ctx context.Context, workload pki.Role, name string, options ...trace.SpanStartOption) (context.Context, trace.Span) {
	provider := providers.Load()
	if provider == nil {
		return ctx, noop.Span{}
	}
	return (*provider)(workload).Tracer(scope).Start(ctx, name, options...)
}

// extend starts a span only inside a trace, so that routine work makes none.
func extend(ctx context.Context, name string, options ...trace.SpanStartOption) (context.Context, trace.Span) {
	parent := trace.SpanFromContext(ctx)
	if !parent.SpanContext().IsValid() {
		return ctx, noop.Span{}
	}
	return parent.TracerProvider().Tracer(scope).Start(ctx, name, options...)
}

// Step traces a part of the work that ctx is for, until end is called. Its name must be a constant.
func Step(ctx context.Context, name string) (end func()) {
	_, span := extend(ctx, name)
	return func() { span.End() }
}

// Within puts ctx in the trace of another context, and leaves its lifetime and values as they are.
func Within(ctx, traced context.Context) context.Context {
	if span := trace.SpanFromContext(traced); span.SpanContext().IsValid() {
		return trace.ContextWithSpan(ctx, span)
	}
	return ctx
}

// finish ends a span. A failure has no description, which could quote a request.
func finish(span trace.Span, at time.Time, failed bool, attributes ...attribute.KeyValue) {
	if span.SetAttributes(attributes...); failed {
		span.SetStatus(codes.Error, "")
	}
	span.End(trace.WithTimestamp(at))
}

// word gives "needs_approval" for VERDICT_NEEDS_APPROVAL.
func word[E ~int32](names map[int32]string, value E) string {
	_, name, known := strings.Cut(names[int32(value)], "_")
	if !known {
		return "unspecified"
	}
	return strings.ToLower(name)
}
