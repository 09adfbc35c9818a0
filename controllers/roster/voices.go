package roster

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/handover"
)

// Voices gives the sources of a roster's synthesis engines, by name.
func Voices(engines []Engine) map[string]v1.EngineSource {
	declared := map[string]v1.EngineSource{}
	for _, engine := range engines {
		if voice, synthesis := engine.Object.(*v1.TTSEngine); synthesis && voice.DeletionTimestamp == nil {
			declared[voice.Name] = voice.Spec.EngineSource
		}
	}
	return declared
}

// Voiced is a roster as it runs at one point of a change of voice. A hosted synthesis engine rests,
// or has the source that is to run, which need not be the one in its object.
func Voiced(namespace string, engines []Engine, status v1.VoiceStatus, auditions []string) []Engine {
	running := handover.Running(status, Voices(engines), auditions)
	engines = slices.Clone(engines)
	for i := range engines {
		engine, name := &engines[i], engines[i].Object.GetName()
		if engine.Kind != v1.KindTTSEngine {
			continue
		}
		if hosted := running[name]; hosted != nil {
			engine.Hosted, engine.Active = hosted, status.Resident != nil && name == status.Resident.Name
		} else {
			engine.Resting = engine.Hosted != nil
		}
		delete(running, name)
	}
	// A deleted engine's pods go with its object. These two never had one.
	for _, name := range []string{v1.StandByVoice, v1.DefaultTTSEngine} {
		source := v1.EngineSource{Hosted: running[name]}
		if source.Hosted != nil && (name == v1.StandByVoice || handover.IsDefault(v1.VoiceEngine{Name: name, Spec: source})) {
			engine, _ := Of(&v1.TTSEngine{ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: namespace}, Spec: v1.TTSEngineSpec{EngineSource: source}})
			engine.Implied = true
			engines = append(engines, engine)
		}
	}
	return engines
}
