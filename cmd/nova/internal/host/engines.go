package host

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"google.golang.org/protobuf/proto"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/cmd/nova/internal/directory"
	"nova.home.arpa/nova/cmd/nova/internal/engines"
	"nova.home.arpa/nova/cmd/nova/internal/llama"
	"nova.home.arpa/nova/cmd/nova/internal/machine"
	"nova.home.arpa/nova/cmd/nova/internal/trainer"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/workloads/home/config"
)

const (
	// FlagEngine is the engine that Options.LanguageModelURL stands for.
	FlagEngine = "language-from-flag"
	// noEngine names none, which leaves its role without one.
	noEngine = "switched-off"
)

// override applies the options to the Household that is served.
func (o Options) override(household *v1.Household) {
	household.Spec.HomeAssistant.URL = cmp.Or(o.HomeAssistantURL, household.Spec.HomeAssistant.URL)
	if o.LanguageModelURL != "" {
		household.Spec.Engines.Language = FlagEngine
	} else if o.NoLanguageModel {
		household.Spec.Engines.Language = noEngine
	}
}

// defaultObjects give a household speech with no manifest.
func (o Options) defaultObjects() ([]*resourcesv1.Object, error) {
	var typed []v1.Object
	for _, spec := range engines.Defaults() {
		source := v1.EngineSource{Hosted: &v1.HostedEngine{Runtime: v1.Runtime(spec.Runtime), Model: spec.Model}}
		var engine v1.Object = &v1.InferenceEngine{Spec: v1.InferenceEngineSpec{Role: v1.RoleRecognition, EngineSource: source}}
		if spec.Kind == v1.KindTTSEngine {
			engine = &v1.TTSEngine{Spec: v1.TTSEngineSpec{EngineSource: source}}
		}
		if engine.SetName(spec.Name); !o.NoSpeech {
			typed = append(typed, engine)
		}
	}
	if o.LanguageModelURL != "" {
		external := &v1.ExternalEngine{Protocol: v1.ProtocolOpenAI, Address: o.LanguageModelURL, Model: o.LanguageModelName}
		engine := &v1.InferenceEngine{Spec: v1.InferenceEngineSpec{Role: v1.RoleLanguage, EngineSource: v1.EngineSource{External: external}}}
		engine.SetName(FlagEngine)
		typed = append(typed, engine)
	}
	var objects []*resourcesv1.Object
	for _, engine := range typed {
		object, err := manifest.Object(engine)
		if err != nil {
			return nil, err
		}
		objects = append(objects, object)
	}
	if !o.Demo {
		return objects, nil
	}
	sampled, err := sampleObjects()
	return append(objects, sampled...), err
}

// hostEngines runs the hosted engines that the manifests declare, and publishes their routes.
func (h *Host) hostEngines(manifests *directory.Service, routes *latest.Value[[]*resourcesv1.EngineRoute], voice *latest.Value[[]byte], trainings *trainer.Local) {
	options := engines.Options{TLSDir: TLSDir(h.options.DataDir, pki.Engine), Progress: h.options.Progress}
	options.Runners = map[string]engines.Runner{string(v1.RuntimeLlamaServer): llama.Serve, string(v1.RuntimeGPTSoVITS): h.trainedSpeaker(options)}
	supervisor := engines.NewSupervisor(options)
	h.spawn(supervisor.Run)
	trainings.Reports = manifests.Reports()
	h.spawn(trainings.Run)
	run := func(spec *config.Spec) []*resourcesv1.EngineRoute {
		h.options.tellTrainings(trainings, spec)
		wanted, off := h.options.hostedEngines(spec, trainings.Displaced.Now())
		supervisor.Want(wanted)
		return off
	}
	if !h.options.NoSpeech {
		h.spawn((&voiceKeeper{
			file: filepath.Join(h.options.DataDir, "voice-state.json"), supervisor: supervisor, run: run,
			objects: manifests.Objects(), reports: manifests.Reports(), routes: routes, status: voice, displaced: &trainings.Displaced,
		}).keep)
		return
	}
	h.spawn(func(ctx context.Context) error {
		for ctx.Err() == nil {
			objects, edited := manifests.Objects().Get()
			_, lent := trainings.Displaced.Get()
			running, rerouted := supervisor.Routes().Get()
			routes.Set(slices.Concat(running, run(config.Read(&resourcesv1.WatchResponse{Objects: objects}))))
			select {
			case <-ctx.Done():
			case <-edited:
			case <-rerouted:
			case <-lent:
			}
		}
		return nil
	})
}

func voiceRoute(routes []*resourcesv1.EngineRoute, name string) *resourcesv1.EngineRoute {
	if i := slices.IndexFunc(routes, func(r *resourcesv1.EngineRoute) bool { return r.GetKind() == v1.KindTTSEngine && r.GetName() == name }); i >= 0 {
		return routes[i]
	}
	return nil
}

func sameRoutes(a, b []*resourcesv1.EngineRoute) bool {
	return slices.EqualFunc(a, b, func(a, b *resourcesv1.EngineRoute) bool { return proto.Equal(a, b) })
}

// hostedEngines parts the engines to run from those that an option switches off. On one host an
// engine that asks for a card gets one if the NVIDIA driver is loaded and no training has displaced
// it, and otherwise its stand-by.
func (o Options) hostedEngines(spec *config.Spec, displaced []string) (wanted []engines.Spec, off []*resourcesv1.EngineRoute) {
	add := func(kind, name string, hosted *v1.HostedEngine) {
		if hosted == nil {
			return
		}
		engine := engines.Spec{Kind: kind, Name: name, Runtime: string(hosted.Runtime), Model: hosted.Model, Precision: hosted.Precision, ContextSize: int(hosted.ContextSize)}
		language := hosted.Runtime == v1.RuntimeLlamaServer
		lent := slices.Contains(displaced, kind+"/"+name)
		switch standBy := hosted.CPUFallback; {
		case language && o.NoLanguageModel:
		case !language && hosted.Runtime != v1.RuntimeONNXEmbedding && o.NoSpeech:
			off = append(off, &resourcesv1.EngineRoute{Kind: kind, Name: name, Problem: "speech is switched off by --no-speech"})
		case hosted.Accelerator == nil:
			wanted = append(wanted, engine)
		case (machine.Machine{}).HasDriver() && !lent:
			engine.Device = engines.CUDA
			wanted = append(wanted, engine)
		case standBy != nil:
			engine.Runtime, engine.Model, engine.Precision = cmp.Or(string(standBy.Runtime), engine.Runtime), cmp.Or(standBy.Model, engine.Model), standBy.Precision
			wanted = append(wanted, engine)
		case lent:
			off = append(off, &resourcesv1.EngineRoute{Kind: kind, Name: name, Problem: displacedProblem})
		default:
			off = append(off, &resourcesv1.EngineRoute{Kind: kind, Name: name, Problem: "it asks for a GPU, and this host has no NVIDIA driver; add cpuFallback, or remove accelerator"})
		}
	}
	for _, engine := range spec.InferenceEngines {
		add(v1.KindInferenceEngine, engine.Name, engine.Spec.Hosted)
	}
	for _, engine := range spec.TTSEngines {
		add(v1.KindTTSEngine, engine.Name, engine.Spec.Hosted)
	}
	return wanted, off
}
