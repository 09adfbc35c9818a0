package resources

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/placement"
)

// metricsTime bounds the wait for the metrics server, which a cluster need not have.
const metricsTime = 2 * time.Second

var pressures = map[corev1.NodeConditionType]string{
	corev1.NodeMemoryPressure:     "It is short of memory, so pods may be evicted.",
	corev1.NodeDiskPressure:       "It is short of disk space, so pods may be evicted.",
	corev1.NodePIDPressure:        "It runs too many processes.",
	corev1.NodeNetworkUnavailable: "Its pod network is not set up.",
}

// Survey implements ResourcesService. It writes nothing, and needs no node to report more than it does.
func (s *Service) Survey(ctx context.Context, _ *resourcesv1.SurveyRequest) (*resourcesv1.SurveyResponse, error) {
	namespace, err := namespaceOf(ctx)
	if err != nil {
		return nil, err
	}
	var (
		nodes        corev1.NodeList
		accelerators v1.AcceleratorList
	)
	objects, err := s.list(ctx, s.Cache, []string{v1.KindHousehold, v1.KindVoiceProfile, v1.KindTTSEngine, v1.KindInferenceEngine}, client.InNamespace(namespace))
	if err := errors.Join(err, s.Cache.List(ctx, &nodes), s.Cache.List(ctx, &accelerators)); err != nil {
		return nil, unavailable(err)
	}
	slices.SortFunc(nodes.Items, func(a, b corev1.Node) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(accelerators.Items, func(a, b v1.Accelerator) int { return cmp.Compare(a.Status.Index, b.Status.Index) })

	seating, used := s.seating.Now(), s.memoryInUse(ctx)
	response := &resourcesv1.SurveyResponse{Seats: s.seats(seating, namespace, objects)}
	for _, node := range nodes.Items {
		machine := &resourcesv1.Machine{
			Name: node.Name, Problems: problemsOf(&node), Cores: uint32(node.Status.Capacity.Cpu().Value()),
			Memory: capacityOf(node.Status.Capacity.Memory(), used[node.Name]), Disk: capacityOf(node.Status.Capacity.StorageEphemeral(), nil),
		}
		for _, accelerator := range accelerators.Items {
			if accelerator.Spec.Node == node.Name {
				machine.Gpus = append(machine.Gpus, gpuOf(&accelerator, seating, namespace))
			}
		}
		response.Machines = append(response.Machines, machine)
	}
	return response, nil
}

func mebibytes(bytes *resource.Quantity) uint32 { return uint32(bytes.Value() >> 20) }

func capacityOf(total *resource.Quantity, usedMiB *uint32) *resourcesv1.Capacity {
	if total.IsZero() {
		return nil
	}
	return &resourcesv1.Capacity{TotalMib: mebibytes(total), UsedMib: usedMiB}
}

func problemsOf(node *corev1.Node) (problems []string) {
	ready := false
	for _, condition := range node.Status.Conditions {
		if condition.Status != corev1.ConditionTrue {
			continue
		}
		if ready = ready || condition.Type == corev1.NodeReady; pressures[condition.Type] != "" {
			problems = append(problems, pressures[condition.Type])
		}
	}
	if !ready {
		return []string{"It is not answering. Check its power and its network."}
	}
	if node.Spec.Unschedulable {
		problems = append(problems, "It is cordoned, so nothing new starts on it.")
	}
	return problems
}

func gpuOf(accelerator *v1.Accelerator, seating placement.Snapshot, namespace string) *resourcesv1.Gpu {
	status := accelerator.Status
	gpu := &resourcesv1.Gpu{
		Name: fmt.Sprint("gpu-", status.Index), Model: status.Product,
		Memory: &resourcesv1.Capacity{TotalMib: uint32(status.MemoryMiB), UsedMib: new(uint32(status.UsedMiB))},
	}
	if usable := meta.FindStatusCondition(status.Conditions, v1.ConditionUsable); meta.IsStatusConditionFalse(status.Conditions, v1.ConditionUsable) {
		// Its last reading may be long past.
		gpu.Problem, gpu.Memory.UsedMib = usable.Message, nil
		return gpu
	}
	others := &resourcesv1.Promise{Engine: "another household"}
	for _, engine := range seating.Engines {
		switch name, own := ownName(namespace, engine.Name); {
		case engine.Card != accelerator.Spec.UUID:
		case own:
			gpu.Promises = append(gpu.Promises, &resourcesv1.Promise{Engine: name, Mib: uint32(engine.Needs)})
		default:
			others.Mib += uint32(engine.Needs)
		}
	}
	if others.GetMib() > 0 {
		gpu.Promises = append(gpu.Promises, others)
	}
	return gpu
}

// memoryInUse gives MiB by node, and nothing in a cluster without a metrics server.
func (s *Service) memoryInUse(ctx context.Context) map[string]*uint32 {
	ctx, cancel := context.WithTimeout(ctx, metricsTime)
	defer cancel()
	var metrics unstructured.UnstructuredList
	metrics.SetGroupVersionKind(schema.GroupVersionKind{Group: "metrics.k8s.io", Version: "v1beta1", Kind: "NodeMetricsList"})
	if err := s.Live.List(ctx, &metrics); err != nil {
		slog.Debug("the nodes' memory in use is not known", "error", err)
	}
	used := map[string]*uint32{}
	for _, node := range metrics.Items {
		text, _, _ := unstructured.NestedString(node.Object, "usage", "memory")
		if bytes, err := resource.ParseQuantity(text); err == nil {
			used[node.GetName()] = new(mebibytes(&bytes))
		}
	}
	return used
}
