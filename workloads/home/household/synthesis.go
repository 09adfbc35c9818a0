package household

import (
	"cmp"
	"encoding/json"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/handover"
)

// voiceStatus adds who speaks now to what the manifests' source says of a change. It may be nil.
func (h health) voiceStatus() *v1.VoiceStatus {
	status := h.compiled.Spec.Voice()
	if status == nil {
		return nil
	}
	var problem string
	if status.Resident != nil {
		name := status.Resident.Name
		problem = cmp.Or(h.engine(v1.KindTTSEngine, name).GetProblem(), h.compiled.Spec.Route(v1.KindTTSEngine, name).GetProblem())
	}
	return new(handover.Explained(*status, h.voice.GetVoice().GetSpeaking(), problem))
}

// OnStandBy reports whether the stand-by voice speaks in place of the chosen one.
func (s *Service) OnStandBy() bool {
	return s.health(nil).voice.GetVoice().GetSpeaking() == v1.StandByVoice
}

// judgeVoice adds a change of the synthesis engine to the verdicts that it bears on.
func (h health) judgeVoice(verdict *resourcesv1.Verdict, status *v1.VoiceStatus) {
	switch kind := verdict.GetKind(); {
	case status == nil:
	case kind == v1.KindHousehold:
		var fields v1.HouseholdStatus
		_ = json.Unmarshal(verdict.GetStatusJson(), &fields) // Home wrote it.
		fields.Voice = status
		verdict.StatusJson, _ = json.Marshal(fields) // It holds only strings, numbers and times.
	case kind == v1.KindTTSEngine:
		if len(verdict.GetStatusJson()) == 0 {
			verdict.StatusJson = h.compiled.Spec.Route(kind, verdict.GetName()).GetPublishedJson()
		}
		for _, engine := range h.compiled.Spec.TTSEngines {
			if engine.Name != verdict.GetName() {
				continue
			}
			if ready, reason, message := handover.Standing(*status, v1.VoiceEngine{Name: engine.Name, Spec: engine.Spec.EngineSource}); reason != "" {
				verdict.Ready, verdict.Reason, verdict.Message = ready, reason, message
			}
		}
	}
}

// voiceLoss is empty while the chosen engine speaks, and during a change that goes as planned.
func voiceLoss(status *v1.VoiceStatus) string {
	switch {
	case status.Speaking == "":
		return "Nova cannot speak; commands work (" + status.Message + ")."
	case status.RolledBack != nil, status.Phase == v1.VoiceFailed, status.Phase == v1.VoiceReady && status.Speaking != status.Chosen:
		return "The chosen voice is away; another answers."
	default:
		return ""
	}
}
