package telemetry

import (
	"context"
	"slices"
	"strings"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/stats"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"nova.home.arpa/nova/internal/pki"
)

// traceParent is all that is passed on. W3C's tracestate and baggage may hold any text.
const traceParent = "traceparent"

// faults are the codes by which a workload fails, as against refusing its caller.
var faults = []codes.Code{codes.Unknown, codes.DeadlineExceeded, codes.Unimplemented, codes.Internal, codes.Unavailable, codes.DataLoss}

// calls measures the gRPC calls that a workload serves or makes. OpenTelemetry's own handler would
// copy each error's message into its span, and would start a trace at every health probe.
type calls struct {
	workload pki.Role
	serves   bool
}

func observeCalls(workload pki.Role, serves bool) stats.Handler { return &calls{workload, serves} }

type call struct {
	method string
	stream bool
	span   trace.Span
}

func (c *calls) TagRPC(ctx context.Context, info *stats.RPCTagInfo) context.Context {
	one := &call{method: "unknown"}
	name := strings.TrimPrefix(info.FullMethodName, "/")
	found, _ := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(strings.ReplaceAll(name, "/", ".")))
	// A caller can ask for any name, and spell a real one in several ways.
	if method, known := found.(protoreflect.MethodDescriptor); known {
		one.method, one.stream = string(method.Parent().FullName())+"/"+string(method.Name()), method.IsStreamingClient() || method.IsStreamingServer()
	}
	if c.serves {
		ctx, one.span = c.join(ctx, one.method)
	} else {
		ctx, one.span = pass(ctx, one.method)
	}
	return context.WithValue(ctx, c, one)
}

// join continues the caller's trace, if it has one.
func (c *calls) join(ctx context.Context, method string) (context.Context, trace.Span) {
	if told := metadata.ValueFromIncomingContext(ctx, traceParent); len(told) == 1 && providers.Load() != nil {
		if ctx = (propagation.TraceContext{}).Extract(ctx, propagation.MapCarrier{traceParent: told[0]}); trace.SpanContextFromContext(ctx).IsValid() {
			return begin(ctx, c.workload, method, trace.WithSpanKind(trace.SpanKindServer))
		}
	}
	return extend(ctx, method)
}

// pass tells the other end of the trace that ctx is in, if any.
func pass(ctx context.Context, method string) (context.Context, trace.Span) {
	ctx, span := extend(ctx, method, trace.WithSpanKind(trace.SpanKindClient))
	if span.SpanContext().IsValid() {
		carrier := propagation.MapCarrier{}
		propagation.TraceContext{}.Inject(ctx, carrier)
		ctx = metadata.AppendToOutgoingContext(ctx, traceParent, carrier[traceParent])
	}
	return ctx, span
}

func (c *calls) HandleRPC(ctx context.Context, event stats.RPCStats) {
	end, ended := event.(*stats.End)
	if !ended {
		return
	}
	one, code := ctx.Value(c).(*call), status.Code(end.Error)
	finish(one.span, end.EndTime, slices.Contains(faults, code),
		attribute.String("rpc.system.name", "grpc"), attribute.String("rpc.method", one.method), attribute.Int("rpc.grpc.status_code", int(code)))
	if m := meters.Load(); m != nil && c.serves {
		if m.calls.WithLabelValues(string(c.workload), one.method, code.String()).Inc(); !one.stream {
			m.callSeconds.WithLabelValues(string(c.workload), one.method).Observe(end.EndTime.Sub(end.BeginTime).Seconds())
		}
	}
}

func (*calls) TagConn(ctx context.Context, _ *stats.ConnTagInfo) context.Context { return ctx }

func (*calls) HandleConn(context.Context, stats.ConnStats) {}
