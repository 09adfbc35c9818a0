package handover

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/runtimes"
)

// SmallVoice is the source of both the default engine and the stand-by.
func SmallVoice() v1.EngineSource {
	return v1.EngineSource{Hosted: &v1.HostedEngine{Runtime: runtimes.DefaultSynthesiser, Model: runtimes.DefaultVoiceModel}}
}

// small reports whether a stand-by would only be a second copy of the engine.
func small(engine *v1.VoiceEngine) bool {
	if engine == nil || engine.Spec.Hosted == nil {
		return false
	}
	hosted := engine.Spec.Hosted
	return hosted.Runtime == runtimes.DefaultSynthesiser && hosted.Model == runtimes.DefaultVoiceModel && hosted.Accelerator == nil
}

// IsDefault reports whether an engine is the one that a household gets without declaring any.
func IsDefault(engine v1.VoiceEngine) bool {
	return Same(&engine, &v1.VoiceEngine{Name: v1.DefaultTTSEngine, Spec: SmallVoice()})
}

// Chosen names the TTSEngine that the household's profile asks for, which need not exist.
func Chosen(household *v1.Household, profiles []v1.VoiceProfile, engines []string) string {
	asked := map[string]string{}
	var names []string
	for _, profile := range profiles {
		asked[profile.Name], names = profile.Spec.TTSEngine, append(names, profile.Name)
	}
	return v1.Choose(asked[v1.Choose(household.Spec.VoiceProfile, v1.DefaultVoiceProfile, names)], v1.DefaultTTSEngine, engines)
}

// Load names the resident engine's present load. The digest keeps it unique should a count be lost
// in a crash.
func Load(status v1.VoiceStatus) string {
	encoded, _ := json.Marshal(status.Resident) // It holds only strings and numbers.
	digest := sha256.Sum256(encoded)
	return fmt.Sprintf("%d-%x", status.Loads, digest[:6])
}

// Loaded is the resident engine unless it is on its way out.
func Loaded(status v1.VoiceStatus) *v1.VoiceEngine {
	if status.Phase == v1.VoiceUnloading {
		return nil
	}
	return status.Resident
}

// Running gives the hosted synthesis engines that are to run, by name. Only the resident one can
// ask for a card. One that someone wants to hear runs beside it, on the CPU.
func Running(status v1.VoiceStatus, declared map[string]v1.EngineSource, auditions []string) map[string]*v1.HostedEngine {
	running := map[string]*v1.HostedEngine{}
	for _, name := range auditions {
		if onCPU := OnCPU(declared[name].Hosted); onCPU != nil && (status.Resident == nil || name != status.Resident.Name) {
			running[name] = onCPU
			break
		}
	}
	if resident := Loaded(status); resident != nil && resident.Spec.Hosted != nil {
		running[resident.Name] = resident.Spec.Hosted
	}
	if status.StandBy {
		running[v1.StandByVoice] = SmallVoice().Hosted
	}
	return running
}

// OnCPU is an engine as it runs without a card, or nil if it does not.
func OnCPU(hosted *v1.HostedEngine) *v1.HostedEngine {
	switch {
	case hosted == nil || hosted.Accelerator == nil:
		return hosted
	case hosted.CPUFallback == nil:
		return nil
	}
	fallback := hosted.CPUFallback
	return &v1.HostedEngine{
		Runtime: cmp.Or(fallback.Runtime, hosted.Runtime), Model: cmp.Or(fallback.Model, hosted.Model),
		Precision: fallback.Precision, MemoryMiB: fallback.MemoryMiB,
	}
}
