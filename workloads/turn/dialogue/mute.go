package dialogue

import (
	"context"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	mutev1 "nova.home.arpa/nova/api/proto/nova/mute/v1"
	"nova.home.arpa/nova/workloads/turn/parse"
	"nova.home.arpa/nova/workloads/turn/plan"
)

func (e *errand) mute(ctx context.Context, m *plan.Mute) {
	e.next.Memory = parse.Memory{}
	if m.Op == plan.OpStatus {
		e.reportMutes(ctx, m.Zones)
		return
	}
	for _, zone := range m.Zones {
		request := &mutev1.MuteRequest{Zone: zone, Principal: e.utterance.Principal}
		if m.Length > 0 {
			request.Duration = durationpb.New(max(m.Length, time.Second))
		}
		response, err := e.mutes.Mute(ctx, request)
		if e.failed(err) {
			return
		}
		// To undo it would be to unmute by voice.
		e.undo.lasting = true
		e.tell(e.write.Mute(response.GetMute())...)
	}
}

// reportMutes tells of each mute around or inside the zones.
func (e *errand) reportMutes(ctx context.Context, zones []string) {
	response, err := e.mutes.ListMutes(ctx, &mutev1.ListMutesRequest{})
	if e.failed(err) {
		return
	}
	for _, zone := range zones {
		told := len(e.sentences)
		for _, m := range response.GetMutes() {
			if e.view.Within(zone, m.GetZone()) || e.view.Within(m.GetZone(), zone) {
				e.tell(e.write.Mute(m)...)
			}
		}
		if len(e.sentences) == told {
			e.tell(e.write.NotMuted(zone))
		}
	}
}
