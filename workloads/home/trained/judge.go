package trained

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	voicev1 "nova.home.arpa/nova/api/proto/nova/voice/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/training"
)

const (
	// silentAfter is three missed reports.
	silentAfter = 3 * training.ReportEvery
	// mostVoices keeps them to half of a cluster's default volume, which the journal shares.
	mostVoices = 4
)

// Judge joins where a VoiceTraining has been placed with how far its trainer is.
func (s *Service) Judge(verdict *resourcesv1.Verdict) {
	if verdict.GetKind() != v1.KindVoiceTraining {
		return
	}
	t := s.declared(verdict.GetName())
	if t == nil {
		return
	}
	s.mu.Lock()
	kept := s.records[t.Name]
	s.mu.Unlock()
	recipe, recording := training.RecipeOf(t.Spec).Digest(), s.recorded(t.Spec.RecordedVoice)

	status := s.placed(t, verdict)
	if reached := kept.Progress; reached.Recipe == recipe {
		status.Stage, status.Percent, status.Epoch, status.Epochs = reached.Stage, reached.Percent, reached.Epoch, reached.Epochs
	}
	say := func(phase v1.TrainingPhase, reason, format string, arguments ...any) {
		status.Phase, verdict.Reason, verdict.Message = phase, reason, fmt.Sprintf(format, arguments...)
	}
	switch {
	case recording == nil:
		say(v1.TrainingWaiting, training.ReasonVoiceMissing, "spec.recordedVoice is %q, and there is no such recorded voice; record it in the workspace", t.Spec.RecordedVoice)
	case kept.Voice.Recipe == recipe:
		status = v1.VoiceTrainingStatus{Percent: 100, Voice: t.Name}
		if say(v1.TrainingSucceeded, training.ReasonTrained, ""); kept.Voice.Revision != recording.GetRevision() {
			verdict.Message = "its clips have changed since; to learn from them, delete it and train again"
		}
	case !slices.ContainsFunc(recording.GetClips(), isReference):
		say(v1.TrainingWaiting, training.ReasonNoReference, "the recorded voice %s needs a clip of 3 to 10 seconds with its transcript", recording.GetName())
	case kept.Voice.Version == "" && len(s.offered.Now()) >= mostVoices:
		say(v1.TrainingWaiting, training.ReasonTooMany, "a household keeps at most %d trained voices; delete another first", mostVoices)
	case status.Phase == v1.TrainingStarting && kept.Progress.Recipe == recipe && time.Since(kept.heardAt) < silentAfter:
		say(v1.TrainingRunning, training.ReasonTraining, "%s", kept.note)
	}
	verdict.Ready = status.Phase == v1.TrainingSucceeded
	verdict.StatusJson, _ = json.Marshal(status) // It holds only strings and numbers.
}

func isReference(clip *voicev1.Clip) bool {
	return clip.GetUsable() && training.SuitsAsReference(clip.GetDuration().AsDuration())
}

// placed copies what the operator, or the one host, says of a training into its verdict.
func (s *Service) placed(t *v1.VoiceTraining, verdict *resourcesv1.Verdict) (status v1.VoiceTrainingStatus) {
	for _, standing := range s.compiled.Now().Spec.Source.GetTrainings() {
		if standing.GetName() == t.Name && standing.GetGeneration() == t.Generation && json.Unmarshal(standing.GetStatusJson(), &status) == nil {
			verdict.Reason, verdict.Message = standing.GetReason(), standing.GetMessage()
			return status
		}
	}
	verdict.Reason, verdict.Message = "Pending", "it has not been placed yet"
	return v1.VoiceTrainingStatus{Phase: v1.TrainingWaiting}
}
