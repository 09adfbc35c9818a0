package reply

import (
	"google.golang.org/protobuf/types/known/timestamppb"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
)

// Summary is its three lines, and where the rest is if they leave some out.
func (w Writer) Summary(summary *judgementv1.Summary) []string {
	if brief := summary.GetBrief(); len(summary.GetItems()) >= len(brief) {
		return append(brief, w.Say("alert.more"))
	}
	return summary.GetBrief()
}

// Quiet says until when the quiet mode lasts, or with nil that it is over.
func (w Writer) Quiet(until *timestamppb.Timestamp) string {
	if until == nil {
		return w.Say("alert.speak_up")
	}
	return w.Say("alert.keep_quiet", w.soon(until.AsTime().In(w.Now.Location())))
}
