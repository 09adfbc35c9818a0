package host_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	voicev1 "nova.home.arpa/nova/api/proto/nova/voice/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/test/e2e/sovits"
)

func toneOf(seconds int) []byte {
	samples := make([]int16, seconds*audio.Rate)
	for i := range samples {
		samples[i] = int16(9000 * math.Sin(float64(i)/9))
	}
	return audio.WAV(audio.PCM(samples), audio.Rate)
}

func TestATrainingOutlastsAKillAndAPauseAndGoesWithItsRecording(t *testing.T) {
	model := must(sovits.NewModel(t.TempDir()))
	t.Setenv("NOVA_ENVIRONMENTS", must(model.Environments("python3")))
	t.Setenv("NOVA_CACHE", t.TempDir())
	spec := func(paused bool) string {
		return fmt.Sprintf("{recordedVoice: robin, onCPU: true, epochs: {sovits: 3, gpt: 2}, model: %q, paused: %t}", model, paused)
	}
	h := start(t, host.Options{}, [3]string{"VoiceTraining", "robin", spec(false)})
	await := func(what string, holds func() bool) {
		t.Helper()
		for !holds() {
			if time.Sleep(10 * time.Millisecond); h.ctx.Err() != nil {
				t.Fatalf("never saw %s; the scripts did %s", what, model.Done())
			}
		}
	}
	awaitStatus := func(want string) {
		t.Helper()
		var last string
		await(want, func() bool {
			response, _ := householdv1.NewHouseholdServiceClient(h.Home).GetStatus(h.ctx, &householdv1.GetStatusRequest{})
			for _, verdict := range response.GetVerdicts() {
				var status v1.VoiceTrainingStatus
				if verdict.GetKind() != v1.KindVoiceTraining || json.Unmarshal(verdict.GetStatusJson(), &status) != nil {
					continue
				}
				if got := fmt.Sprintf("%s %s %d%%: %s", status.Phase, status.Stage, status.Percent, verdict.GetMessage()); got != last {
					last = got
					t.Log(got)
				}
			}
			return strings.HasPrefix(last, want)
		})
	}
	kept := func(pattern string) []string { return must(filepath.Glob(filepath.Join(h.data, pattern))) }
	voices := voicev1.NewVoiceServiceClient(h.Home)

	awaitStatus(`Waiting  0%: spec.recordedVoice is "robin", and there is no such recorded voice`)
	must(voices.CreateVoice(h.ctx, &voicev1.CreateVoiceRequest{Name: "robin", Consent: true}))
	must(voices.AddClip(h.ctx, &voicev1.AddClipRequest{Voice: "robin", File: toneOf(2), Transcript: "Good morning."}))
	awaitStatus("Waiting  0%: the recorded voice robin needs a clip of 3 to 10 seconds")

	releaseSoVITS, releaseGPT := must(model.Hold("sovits 2")), must(model.Hold("export gpt 2"))
	must(voices.AddClip(h.ctx, &voicev1.AddClipRequest{Voice: "robin", File: toneOf(4), Transcript: "The café | is open\r\nuntil nine."}))
	awaitStatus("Running sovits 30%: learning how the voice sounds: 1 of 3 epochs")
	await("a second epoch", func() bool { return model.Waiting("sovits 2") != 0 })
	killed := model.Waiting("sovits 2")
	if err := syscall.Kill(killed, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	await("a restart", func() bool { again := model.Waiting("sovits 2"); return again != killed && again != 0 })
	must(0, releaseSoVITS())

	// It is paused between its last checkpoint and that one's export, which costs a further epoch.
	await("the last export", func() bool { return model.Waiting("export gpt 2") != 0 })
	awaitStatus("Running gpt 84%")
	h.declare("VoiceTraining", "robin", spec(true))
	awaitStatus("Paused gpt 84%")
	await("the script's end", func() bool {
		// A process that has ended has no command line, whether or not it has been reaped.
		command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", model.Waiting("export gpt 2")))
		return len(command) == 0
	})
	must(0, releaseGPT())
	h.declare("VoiceTraining", "robin", spec(false))
	awaitStatus("Succeeded  100%")
	if got, want := model.Done(), "features, tokens, sovits 1, sovits 2, sovits 3, gpt 1, gpt 2, gpt 3"; got != want {
		t.Errorf("the scripts did %s, want %s", got, want)
	}
	for file, want := range map[string]string{"sovits.pth": "sovits after 3 epochs", "reference.txt": "The café | is open until nine."} {
		if found := kept("trained/robin/*/" + file); len(found) != 1 || string(must(os.ReadFile(found[0]))) != want {
			t.Errorf("home keeps %v, want one with %q", found, want)
		}
	}

	must(voices.DeleteVoice(h.ctx, &voicev1.DeleteVoiceRequest{Name: "robin"}))
	await("the voice erased", func() bool { return len(kept("train*/robin")) == 0 })
}
