package machine

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/turn/speakers"
)

// The stages of a turn, in order.
const (
	stageCapture       = "capture"
	stageEndpoint      = "endpoint"
	stageContextualize = "contextualize"
	stageInterpret     = "interpret"
	stageAuthorize     = "authorize"
	stageExecute       = "execute"
	stageVerify        = "verify"
	stageRender        = "render"
	stageSpeak         = "speak"
	stageCommit        = "commit"
)

// recorder lays stages end to end, so that a trace accounts for all of a turn's time.
type recorder struct {
	trace   *turnv1.Trace
	started time.Time
	elapsed time.Duration
	// private keeps the reply out of the record, which every adult can read.
	private bool
	// sample keeps what was heard out of it.
	sample bool
}

// endAt closes a stage. A time from another host's clock is kept between the last stage and now.
func (r *recorder) endAt(name string, at time.Time, decision string) {
	end := min(max(at.Sub(r.started), r.elapsed), time.Since(r.started))
	r.trace.Stages = append(r.trace.Stages, &turnv1.Stage{
		Name: name, StartMicros: r.elapsed.Microseconds(), Micros: end.Microseconds() - r.elapsed.Microseconds(), Decision: decision,
	})
	r.elapsed = end
}

func (r *recorder) end(name, decision string) { r.endAt(name, time.Now(), decision) }

// gate records the three stages that home ran.
func (r *recorder) gate(executed *housev1.ExecuteResponse) {
	if executed == nil {
		r.end(stageAuthorize, "nothing for the gate")
		r.end(stageExecute, "no device was called")
		r.end(stageVerify, "nothing to verify")
		return
	}
	verdicts, held := map[string]int{}, 0
	for _, outcome := range executed.GetOutcomes() {
		verdicts[strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(outcome.GetVerdict().String(), "VERDICT_"), "_", " "))]++
		if verdict := outcome.GetVerdict(); verdict == housev1.Verdict_VERDICT_NEEDS_APPROVAL || verdict == housev1.Verdict_VERDICT_REFUSED {
			held++
		}
	}
	r.trace.Outcomes = executed.GetOutcomes()
	r.endAt(stageAuthorize, executed.GetAuthorizedAt().AsTime(), fmt.Sprintf("%d of %d allowed", len(executed.GetOutcomes())-held, len(executed.GetOutcomes())))
	switch {
	case executed.GetRepeated():
		r.end(stageExecute, "a repeated request, not sent again")
	case executed.GetSentAt() == nil:
		r.endAt(stageExecute, r.started, "nothing to send")
	default:
		r.endAt(stageExecute, executed.GetSentAt().AsTime(), "sent once")
	}
	var counts []string
	for _, verdict := range slices.Sorted(maps.Keys(verdicts)) {
		counts = append(counts, fmt.Sprintf("%d %s", verdicts[verdict], verdict))
	}
	r.end(stageVerify, strings.Join(counts, ", "))
}

// noteVoice says in a trace whose voice it was. Its first stage is the capture.
func noteVoice(trace *turnv1.Trace, verdict speakers.Verdict) {
	trace.Principal = rpc.WithVoice(trace.GetPrincipal(), verdict.Voice)
	trace.Stages[0].Decision += ", " + verdict.String()
}

// hashKey is never stored, so an input hash shows that two turns had the same words and cannot be
// used to guess them.
var hashKey = []byte(rand.Text())

func inputHash(text string) string {
	mac := hmac.New(sha256.New, hashKey)
	mac.Write([]byte(text))
	return hex.EncodeToString(mac.Sum(nil)[:8])
}

// withoutWords is the trace as it is stored. A command's text is what someone said, such as an item
// for a list, so the outcomes lose it.
func withoutWords(trace *turnv1.Trace, view *house.House) *turnv1.Trace {
	trace = proto.CloneOf(trace)
	for _, outcome := range trace.GetOutcomes() {
		if house.Capability(view.Device(outcome.GetDevice()), outcome.GetCapability()).GetTakesText() {
			outcome.Wanted, outcome.Before, outcome.After = nil, nil, nil
		}
	}
	return trace
}
