package workload

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	appsac "k8s.io/client-go/applyconfigurations/apps/v1"
	coreac "k8s.io/client-go/applyconfigurations/core/v1"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/placement"
	"nova.home.arpa/nova/controllers/roster"
	"nova.home.arpa/nova/internal/pki"
)

// What an engine's pod computes on.
const (
	CPU  = "cpu"
	CUDA = "cuda"
)

const cacheDir = "/cache"

// Devices lists what a hosted engine runs on, the preferred one first.
func Devices(hosted *v1.HostedEngine) []string {
	switch {
	case hosted.Accelerator == nil:
		return []string{CPU}
	case hosted.CPUFallback == nil:
		return []string{CUDA}
	default:
		return []string{CUDA, CPU}
	}
}

// EngineName starts the name of all that is made for an engine.
func EngineName(engine roster.Engine) string {
	if engine.Kind == v1.KindTTSEngine {
		return "nova-tts-" + engine.Object.GetName()
	}
	return "nova-engine-" + engine.Object.GetName()
}

func serviceName(engine roster.Engine, device string) string {
	if device == CUDA {
		return EngineName(engine) + "-gpu"
	}
	return EngineName(engine) + "-cpu"
}

// EngineLabels select an engine's pod on one device.
func EngineLabels(engine roster.Engine, device string) map[string]string {
	labels := Labels(pki.Engine)
	labels[LabelEngineKind], labels[LabelEngine], labels[LabelDevice] = engine.Kind, engine.Object.GetName(), device
	return labels
}

func enginePort(engine roster.Engine) (name string, number int32) {
	if engine.Hosted.Runtime == v1.RuntimeLlamaServer {
		return "http", httpPort
	}
	return "grpc", grpcPort
}

// Addresses are an engine's Services, the preferred one first. They follow from its spec alone, so
// failing over needs neither the operator nor the API server.
func Addresses(engine roster.Engine) (addresses []string) {
	_, port := enginePort(engine)
	for _, device := range Devices(engine.Hosted) {
		addresses = append(addresses, address(serviceName(engine, device), engine.Object.GetNamespace(), int(port)))
	}
	return addresses
}

// EngineService builds the Service in front of an engine's pod on one device.
func EngineService(engine roster.Engine, device string) *coreac.ServiceApplyConfiguration {
	portName, port := enginePort(engine)
	return service(serviceName(engine, device), engine.Object.GetNamespace(), EngineLabels(engine, device), portName, port)
}

// OnCard builds the Deployment that runs an engine on one card. Each card gets a Deployment of its
// own, because Recreate would wait for ever for the old pod on a dead node.
func (c Config) OnCard(engine roster.Engine, card placement.Card, build placement.Build) *appsac.DeploymentApplyConfiguration {
	model := *engine.Hosted
	model.Precision = build.Precision
	p := c.engine(engine, model, CUDA, build.Image)
	c.giveCard(p, card)

	digest := sha256.Sum256([]byte(card.UUID + "/" + card.Node))
	suffix := fmt.Sprintf("%x", digest[:3])
	labels := EngineLabels(engine, CUDA)
	labels[LabelSeat] = suffix
	ledger := map[string]string{AnnotationCard: card.UUID, AnnotationDeclared: strconv.Itoa(int(CardMiB(&model)))}
	deployment := p.deployment(serviceName(engine, CUDA)+"-"+suffix, engine.Object.GetNamespace(), labels, appsv1.RecreateDeploymentStrategyType)
	deployment.WithAnnotations(ledger).Spec.Template.WithAnnotations(ledger)
	return deployment
}

// OnCPU builds the Deployment for an engine without a card, or for the stand-by of one with a card.
// It prefers homeNode, and above that any node but avoid. Either may be empty.
func (c Config) OnCPU(engine roster.Engine, homeNode, avoid string) *appsac.DeploymentApplyConfiguration {
	model := *engine.Hosted
	if standBy := model.CPUFallback; standBy != nil {
		model.Runtime, model.Model = cmp.Or(standBy.Runtime, model.Runtime), cmp.Or(standBy.Model, model.Model)
		model.Precision, model.MemoryMiB = standBy.Precision, standBy.MemoryMiB
	}
	p := c.engine(engine, model, CPU, imageName(model.Runtime))
	prefer := func(weight int32, operator corev1.NodeSelectorOperator, node string) {
		if node != "" {
			p.affinity().WithNodeAffinity(cmp.Or(p.affinity().NodeAffinity, coreac.NodeAffinity()).
				WithPreferredDuringSchedulingIgnoredDuringExecution(
					coreac.PreferredSchedulingTerm().WithWeight(weight).WithPreference(byNodeName(operator, node))))
		}
	}
	prefer(100, corev1.NodeSelectorOpNotIn, avoid)
	if homeNode != avoid {
		prefer(50, corev1.NodeSelectorOpIn, homeNode)
	}
	// The old model answers until the new one does, or for good if the new one never starts.
	return p.deployment(serviceName(engine, CPU), engine.Object.GetNamespace(), EngineLabels(engine, CPU), appsv1.RollingUpdateDeploymentStrategyType)
}

func (c Config) engine(engine roster.Engine, model v1.HostedEngine, device, image string) pod {
	var p pod
	if model.Runtime == v1.RuntimeLlamaServer {
		p = c.pod("engine", image, llamaArgs(model.Model, model.ContextSize, device)...)
		p.env("LLAMA_CACHE", cacheDir+"/llama")
		// It is not healthy until it has fetched and loaded its model, for which it gets six hours.
		p.container.
			WithStartupProbe(probe("http", "/health", 2, 6*60*60/2)).
			WithReadinessProbe(probe("http", "/health", 2, 3)).
			WithLivenessProbe(probe("http", "/health", 20, 6))
	} else {
		p = c.pod("engine", image, "serve", "engine", listen(grpcPort),
			"--runtime="+string(model.Runtime), "--model="+model.Model, "--device="+device)
		if model.Precision != "" {
			p.container.WithArgs("--precision=" + model.Precision)
		}
		if engine.Kind == v1.KindTTSEngine {
			// The operator can see a crash, and so roll a broken voice back without waiting out its deadline.
			p.container.WithArgs("--give-up").WithTerminationMessagePolicy(corev1.TerminationMessageFallbackToLogsOnError)
		}
		if model.Runtime == v1.RuntimeGPTSoVITS {
			p.container.WithArgs("--home=" + address(Name(pki.Home), engine.Object.GetNamespace(), grpcPort))
		}
		p.identify(EngineName(engine))
		p.env("NOVA_CACHE", cacheDir)
	}
	p.port(enginePort(engine))
	p.request(100, int64(cmp.Or(model.MemoryMiB, hostMiB[model.Runtime], otherHostMiB)))
	p.leaveDeadNodeAfter(10)
	c.giveModels(p)
	return p
}

func (c Config) giveCard(p pod, card placement.Card) {
	p.pin(card.Node)
	p.spec.WithRuntimeClassName(c.RuntimeClass).
		WithTolerations(coreac.Toleration().WithKey("nvidia.com/gpu").WithOperator(corev1.TolerationOpExists))
	p.env("NVIDIA_VISIBLE_DEVICES", card.UUID)
	p.env("NVIDIA_DRIVER_CAPABILITIES", "compute,utility")
	// Kernels for Pascal are compiled at first use, which takes minutes unless they are kept.
	p.env("CUDA_CACHE_PATH", cacheDir+"/cuda")
	p.env("CUDA_CACHE_MAXSIZE", strconv.Itoa(1<<30))
}

// giveModels mounts the node's model cache, and adds the variables by which it is filled.
func (c Config) giveModels(p pod) {
	p.mount(cacheDir, coreac.Volume().WithName("models").
		WithHostPath(coreac.HostPathVolumeSource().WithPath(c.ModelCache).WithType(corev1.HostPathDirectoryOrCreate)))
	for _, name := range slices.Sorted(maps.Keys(c.EngineEnv)) {
		if !slices.ContainsFunc(p.container.Env, func(own coreac.EnvVarApplyConfiguration) bool { return *own.Name == name }) {
			p.env(name, literal(c.EngineEnv[name]))
		}
	}
}
