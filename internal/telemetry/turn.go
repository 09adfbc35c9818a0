package telemetry

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/pki"
)

// Turn measures a turn that started at a time. Its record must be whole when end is called.
func Turn(ctx context.Context, started time.Time, record *turnv1.Trace) (_ context.Context, end func()) {
	ctx, span := begin(ctx, pki.Turn, "turn", trace.WithTimestamp(started))
	return ctx, func() {
		m := meters.Load()
		if m == nil && !span.IsRecording() {
			return
		}
		channel, tier := word(housev1.Channel_name, record.GetChannel()), cmp.Or(record.GetTier(), "none")
		ending := word(turnv1.Ending_name, record.GetEnding())
		var wordsEnded time.Time
		for _, stage := range record.GetStages() {
			from, took := started.Add(time.Duration(stage.GetStartMicros())*time.Microsecond), time.Duration(stage.GetMicros())*time.Microsecond
			// A stage's decision stays out: it names devices, and whose voice it was.
			_, part := extend(ctx, stage.GetName(), trace.WithTimestamp(from))
			finish(part, from.Add(took), false)
			if m == nil {
				continue
			}
			m.stageSeconds.WithLabelValues(stage.GetName()).Observe(took.Seconds())
			switch stage.GetName() {
			case "capture":
				wordsEnded = from.Add(took)
			case "render":
				m.responseSeconds.WithLabelValues(channel, tier).Observe(from.Add(took).Sub(wordsEnded).Seconds())
			}
		}
		if m != nil {
			m.turns.WithLabelValues(channel, tier, ending).Inc()
		}
		finish(span, time.Now(), record.GetEnding() == turnv1.Ending_ENDING_FAILED,
			attribute.String("nova.turn.id", record.GetId()), attribute.String("nova.turn.channel", channel),
			attribute.String("nova.turn.tier", tier), attribute.String("nova.turn.ending", ending))
	}
}

// Decided counts a request's verdicts, and notes them in its trace.
func Decided(ctx context.Context, channel housev1.Channel, outcomes []*housev1.Outcome) {
	m, span := meters.Load(), trace.SpanFromContext(ctx)
	if m == nil && !span.IsRecording() {
		return
	}
	counts := map[housev1.Verdict]int{}
	for _, outcome := range outcomes {
		counts[outcome.GetVerdict()]++
	}
	for verdict, count := range counts {
		name := word(housev1.Verdict_name, verdict)
		if span.SetAttributes(attribute.Int("nova.actions."+name, count)); m != nil {
			m.actions.WithLabelValues(word(housev1.Channel_name, channel), name).Add(float64(count))
		}
	}
}

// Synthesis stands beside the roles of InferenceEngines.
const Synthesis v1.EngineRole = "synthesis"

// EngineCall measures one call to an engine. end takes nil or io.EOF for success.
func EngineCall(ctx context.Context, role v1.EngineRole) (_ context.Context, end func(error)) {
	began := time.Now()
	ctx, span := extend(ctx, string(role))
	return ctx, func(err error) {
		result := "failed"
		switch {
		case err == nil, errors.Is(err, io.EOF):
			result = "ok"
		case errors.Is(err, context.Canceled), status.Code(err) == codes.Canceled:
			result = "cancelled"
		}
		finish(span, time.Now(), result == "failed", attribute.String("nova.engine.result", result))
		if m := meters.Load(); m != nil {
			if m.engineCalls.WithLabelValues(string(role), result).Inc(); result == "ok" {
				m.engineSeconds.WithLabelValues(string(role)).Observe(time.Since(began).Seconds())
			}
		}
	}
}

// Recognised adds to a turn's trace the decode that gave its words, which ended before there was a turn.
func Recognised(ctx context.Context, asked, answered time.Time) {
	if !asked.IsZero() {
		_, span := extend(ctx, string(v1.RoleRecognition), trace.WithTimestamp(asked))
		finish(span, answered, false, attribute.String("nova.engine.result", "ok"))
	}
}
