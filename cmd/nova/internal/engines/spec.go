// Package engines fetches speech models and their runtimes, and keeps a worker running for each.
package engines

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"nova.home.arpa/nova/internal/runtimes"
)

// The devices that a Spec can name.
const (
	CPU  = "cpu"
	CUDA = "cuda"
)

// Spec is one hosted engine.
type Spec struct {
	// Kind and Name are its resource's.
	Kind, Name string
	Runtime    string
	// Model is OWNER/REPOSITORY[@REVISION] on the model hub, a Piper voice, or an absolute folder.
	Model string
	// Device is CPU when empty, and Precision is the runtime's choice.
	Device, Precision string
	// ContextSize is in tokens, for a language model.
	ContextSize int
}

// Defaults are the engines of a household that names none.
func Defaults() []Spec {
	return []Spec{
		{Kind: "InferenceEngine", Name: "recognition", Runtime: runtimes.DefaultRecogniser, Model: runtimes.DefaultRecognitionModel},
		{Kind: "TTSEngine", Name: "voice", Runtime: runtimes.DefaultSynthesiser, Model: runtimes.DefaultVoiceModel},
	}
}

// Check refuses a runtime, device or precision that no worker could run.
func (s Spec) Check() error {
	switch _, known := modelFiles[s.Runtime]; {
	case !known:
		return fmt.Errorf("there is no speech runtime named %q; choose from %s", s.Runtime, strings.Join(slices.Sorted(maps.Keys(modelFiles)), ", "))
	case s.device() != CPU && s.device() != CUDA:
		return fmt.Errorf("there is no device named %q; choose %s or %s", s.Device, CPU, CUDA)
	case s.Precision != "" && precisions[s.Runtime] != nil && !slices.Contains(precisions[s.Runtime], s.Precision):
		return fmt.Errorf("the runtime %s has no precision %q; choose from %s", s.Runtime, s.Precision, strings.Join(precisions[s.Runtime], ", "))
	case s.Runtime == runtimes.FasterWhisper || runtimes.OnPyTorch(s.Runtime):
		return nil
	case s.device() == CUDA:
		return fmt.Errorf("the runtime %s runs only on the CPU; remove its accelerator", s.Runtime)
	case s.Precision != "" && precisions[s.Runtime] == nil && s.Precision != s.fixedPrecision():
		return fmt.Errorf("the runtime %s computes only in %s; remove the precision", s.Runtime, s.fixedPrecision())
	}
	return nil
}

func (s Spec) device() string { return cmp.Or(s.Device, CPU) }

func (s Spec) fixedPrecision() string {
	if s.Runtime == runtimes.Piper || s.Runtime == runtimes.SherpaSpeaker || s.Runtime == runtimes.Resemblyzer {
		return "float32"
	}
	return "int8"
}

// environment names the lock that has the spec's packages.
func (s Spec) environment() string {
	if s.device() == CUDA && !runtimes.OnPyTorch(s.Runtime) {
		return s.Runtime + "-" + CUDA
	}
	return s.Runtime
}
