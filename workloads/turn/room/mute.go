package room

import (
	"slices"
	"time"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	presencev1 "nova.home.arpa/nova/api/proto/nova/presence/v1"
	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/workloads/turn/words"
)

// mutedBy reports whether Nova must not listen to the peer. A command's file is no microphone.
func (p Peer) mutedBy(settings *householdv1.Settings) bool {
	muted := settings.GetMuted()
	if p.Declared {
		return slices.Contains(muted.GetSatellites(), p.Name)
	}
	return !p.Passing && (slices.Contains(muted.GetZones(), p.Zone) || slices.Contains(muted.GetPanels(), p.Panel))
}

// followMute forgets what was being said when a mute begins. A turn that is under way goes on, since
// it may be the one that asked for the mute.
func (s *session) followMute(settings *householdv1.Settings) {
	muted := s.peer.mutedBy(settings)
	if s.muted.Swap(muted) == muted {
		return
	}
	s.out.post(&satellitev1.ConnectResponse{Kind: &satellitev1.ConnectResponse_Mute{Mute: &satellitev1.Mute{Muted: muted}}})
	if muted {
		if s.utterance != nil && s.utterance.called() {
			s.turnAway()
		}
		s.drop()
		s.closeEar()
	}
	s.hub.stir()
}

// turnAway ends a request that is not listened to, so that its device stops waiting and sending.
func (s *session) turnAway() {
	s.out.post(&satellitev1.ConnectResponse{Kind: &satellitev1.ConnectResponse_Turn{
		Turn: &turnv1.Turn{Reply: words.Muted, Trace: &turnv1.Trace{Ending: turnv1.Ending_ENDING_SILENT}},
	}})
}

// noteClosed lets a muted microphone's last sound stop counting once it is reported closed, so that a
// spoken mute is confirmed at once. Any later frame outweighs that report again.
func (s *session) noteClosed(said satellitev1.Capture) {
	if s.muted.Load() && (said == satellitev1.Capture_CAPTURE_MUTED || said == satellitev1.Capture_CAPTURE_CLOSED) {
		s.bearing.mu.Lock()
		defer s.bearing.mu.Unlock()
		s.bearing.lastSound = time.Time{}
	}
}

func (s *session) muting(said satellitev1.Capture, sounding bool) presencev1.Muting {
	switch {
	case !s.muted.Load():
		return presencev1.Muting_MUTING_UNSPECIFIED
	case s.peer.Declared && said == satellitev1.Capture_CAPTURE_MUTED && !sounding:
		return presencev1.Muting_MUTING_CLOSED
	default:
		return presencev1.Muting_MUTING_IGNORED
	}
}
