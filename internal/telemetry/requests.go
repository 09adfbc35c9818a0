package telemetry

import (
	"net/http"
	"strconv"
	"time"

	"github.com/felixge/httpsnoop"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"

	"nova.home.arpa/nova/internal/pki"
)

// Requests counts what the dashboard serves, and starts a trace for each request that may change
// something. A path may hold a name, so the trace shows the RPC instead. A client's own trace is not
// joined: anyone can reach the dashboard.
func Requests(next http.Handler) http.Handler {
	m := meters.Load()
	if m == nil && providers.Load() == nil {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, span := r.Context(), trace.Span(noop.Span{})
		switch r.Method {
		case http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete:
			ctx, span = begin(ctx, pki.Dashboard, r.Method, trace.WithSpanKind(trace.SpanKindServer))
		}
		code := httpsnoop.CaptureMetrics(next, w, r.WithContext(ctx)).Code
		finish(span, time.Now(), code >= http.StatusInternalServerError, attribute.String("http.request.method", r.Method), attribute.Int("http.response.status_code", code))
		if m != nil {
			m.requests.WithLabelValues(strconv.Itoa(code)).Inc()
		}
	})
}
