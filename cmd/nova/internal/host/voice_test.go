package host

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/cmd/nova/internal/engines"
	"nova.home.arpa/nova/cmd/nova/internal/trainer"
	"nova.home.arpa/nova/internal/handover"
)

func TestOnlyTheWaitForAFirstTrainedVoiceHasNoDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		trained := make(chan struct{})
		speaker := func(ctx context.Context, _ engines.Spec, report, _ func(string)) error {
			report(trainer.Untrained)
			select {
			case <-trained:
				report("downloading its model")
			case <-ctx.Done():
			}
			<-ctx.Done()
			return nil
		}
		runtime := v1.RuntimeGPTSoVITS
		keeper := &voiceKeeper{supervisor: engines.NewSupervisor(engines.Options{Runners: map[string]engines.Runner{string(runtime): speaker}})}
		keeper.supervisor.Want([]engines.Spec{{Kind: v1.KindTTSEngine, Name: "own", Runtime: string(runtime)}})
		go func() { _ = keeper.supervisor.Run(t.Context()) }()
		world := handover.World{Chosen: "own", Declared: map[string]v1.EngineSource{"own": {Hosted: &v1.HostedEngine{Runtime: runtime}}}}
		afterDays := func() v1.VoicePhase {
			for range 3 {
				time.Sleep(24 * time.Hour)
				keeper.step(world, nil)
			}
			return keeper.stored.Status.Phase
		}

		if phase := afterDays(); phase != v1.VoiceLoading {
			t.Fatalf("without a trained voice it is %s", phase)
		}
		close(trained)
		if phase := afterDays(); phase != v1.VoiceFailed {
			t.Errorf("with one, a load that never ends is %s", phase)
		}
	})
}
