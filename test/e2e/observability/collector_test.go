//go:build e2e

package observability_test

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"sync"

	collectorv1 "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	commonv1 "go.opentelemetry.io/proto/otlp/common/v1"
	tracev1 "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"
)

// collector takes OTLP over HTTP, with the protocol's own generated messages.
type collector struct {
	mu       sync.Mutex
	received bytes.Buffer
	spans    []span
}

type span struct {
	*tracev1.Span
	service string
}

func attribute(attributes []*commonv1.KeyValue, key string) string {
	for _, attribute := range attributes {
		if attribute.GetKey() == key {
			return attribute.GetValue().GetStringValue()
		}
	}
	return ""
}

func (c *collector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request collectorv1.ExportTraceServiceRequest
	body, err := io.ReadAll(r.Body)
	if err != nil || r.URL.Path != "/v1/traces" || proto.Unmarshal(body, &request) != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.received.Write(body)
	for _, resource := range request.GetResourceSpans() {
		for _, scope := range resource.GetScopeSpans() {
			for _, one := range scope.GetSpans() {
				c.spans = append(c.spans, span{one, attribute(resource.GetResource().GetAttributes(), "service.name")})
			}
		}
	}
}

func (c *collector) all() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.received.String()
}

// traceOf lists the spans in a turn's trace, each as "SERVICE NAME", with " < PARENT" but for the root.
func (c *collector) traceOf(turnID string) func() []string {
	return func() (lines []string) {
		c.mu.Lock()
		defer c.mu.Unlock()
		turn := slices.IndexFunc(c.spans, func(s span) bool { return attribute(s.GetAttributes(), "nova.turn.id") == turnID })
		names := map[string]string{}
		for _, s := range c.spans {
			names[string(s.GetSpanId())] = s.GetName()
		}
		for _, s := range c.spans {
			if turn < 0 || !bytes.Equal(s.GetTraceId(), c.spans[turn].GetTraceId()) {
				continue
			}
			line := s.service + " " + s.GetName()
			if parent := s.GetParentSpanId(); len(parent) > 0 {
				line += " < " + names[string(parent)]
			}
			lines = append(lines, line)
		}
		return lines
	}
}
