package controllers

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/handover"
)

func TestOnlyTheWaitForAFirstTrainedVoiceHasNoDeadline(t *testing.T) {
	training := func(namespace, voice string) []v1.VoiceTraining {
		return []v1.VoiceTraining{{ObjectMeta: metav1.ObjectMeta{Namespace: namespace}, Status: v1.VoiceTrainingStatus{Voice: voice}}}
	}
	for name, c := range map[string]struct {
		runtime   v1.Runtime
		outlook   handover.Outlook
		trainings []v1.VoiceTraining
		want      v1.VoicePhase
	}{
		"no training":         {v1.RuntimeGPTSoVITS, handover.Starting, nil, v1.VoiceLoading},
		"an unfinished one":   {v1.RuntimeGPTSoVITS, handover.Starting, training("home", ""), v1.VoiceLoading},
		"another household's": {v1.RuntimeGPTSoVITS, handover.Starting, training("next-door", "robin"), v1.VoiceLoading},
		"a finished one":      {v1.RuntimeGPTSoVITS, handover.Starting, training("home", "robin"), v1.VoiceFailed},
		"a pod that crashes":  {v1.RuntimeGPTSoVITS, handover.Broken, nil, v1.VoiceFailed},
		"another runtime":     {v1.RuntimeQwen3TTS, handover.Starting, nil, v1.VoiceFailed},
	} {
		t.Run(name, func(t *testing.T) {
			h, now := house{namespace: "home"}, time.Now()
			h.world = handover.World{Chosen: "own", Declared: map[string]v1.EngineSource{"own": {Hosted: &v1.HostedEngine{Runtime: c.runtime}}}}
			h.voice = handover.Step(h.voice, h.world, now)
			for range 2 {
				h.world.Resident = handover.Instance{Present: true, Outlook: c.outlook}
				h.world.Resident = h.awaitingTraining(c.trainings)
				h.voice, now = handover.Step(h.voice, h.world, now), now.Add(24*time.Hour)
			}
			if h.voice.Phase != c.want {
				t.Errorf("a day later it is %s, want %s", h.voice.Phase, c.want)
			}
		})
	}
}
