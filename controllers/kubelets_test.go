//go:build e2e

package controllers_test

import (
	"context"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"nova.home.arpa/nova/controllers/workload"
)

// simulatedKubelets report that scheduled pods run, and that deleted ones have stopped.
type simulatedKubelets struct {
	// dead names a node that does neither.
	dead atomic.Value
	// lingering keeps deleted pods from stopping.
	lingering atomic.Bool
	// missingImage is one that no node has.
	missingImage atomic.Value
	done         chan struct{}
}

func startKubelets(ctx context.Context, names ...string) *simulatedKubelets {
	Expect(cluster.Create(ctx, &nodev1.RuntimeClass{ObjectMeta: metav1.ObjectMeta{Name: "nvidia"}, Handler: "nvidia"})).To(Succeed())
	for _, name := range names {
		room := corev1.ResourceList{
			corev1.ResourceCPU: resource.MustParse("64"), corev1.ResourceMemory: resource.MustParse("512Gi"),
			corev1.ResourcePods: resource.MustParse("500"), workload.SoundResource: resource.MustParse("8"), workload.PlaybackResource: resource.MustParse("8"),
		}
		Expect(cluster.Create(ctx, &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelHostname: name}},
			Status:     corev1.NodeStatus{Capacity: room, Allocatable: room},
		})).To(Succeed())
		setNodeReady(name, corev1.ConditionTrue)
	}
	k := &simulatedKubelets{done: make(chan struct{})}
	go func() {
		defer close(k.done)
		for ; ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
			var pods corev1.PodList
			// Whatever fails is tried again in the next round.
			_ = cluster.List(ctx, &pods, client.MatchingLabels{workload.LabelManagedBy: workload.Manager})
			for _, pod := range pods.Items {
				_ = k.sync(ctx, &pod)
			}
		}
	}()
	return k
}

func (k *simulatedKubelets) sync(ctx context.Context, pod *corev1.Pod) error {
	container := pod.Spec.Containers[0]
	switch {
	case pod.Spec.NodeName == "" || k.dead.Load() == pod.Spec.NodeName:
		return nil
	case pod.DeletionTimestamp != nil && !k.lingering.Load():
		return cluster.Delete(ctx, pod, client.GracePeriodSeconds(0))
	case len(pod.Status.ContainerStatuses) > 0:
		return nil
	case k.missingImage.Load() == container.Image:
		pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: container.Name, State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ErrImageNeverPull"}}}}
	default:
		pod.Status.Phase = corev1.PodRunning
		pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: container.Name, Ready: true}}
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Now()}}
	}
	return cluster.Status().Update(ctx, pod)
}

// kill silences a node until the function that it returns is called, or the spec ends.
func (k *simulatedKubelets) kill(name string) (revive func()) {
	k.dead.Store(name)
	setNodeReady(name, corev1.ConditionUnknown)
	revive = func() {
		k.dead.Store("")
		setNodeReady(name, corev1.ConditionTrue)
	}
	DeferCleanup(revive)
	return revive
}

// setNodeReady does what the node lifecycle controller would.
func setNodeReady(name string, ready corev1.ConditionStatus) {
	GinkgoHelper()
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
	edit(node, func() {
		node.Spec.Taints = nil
		if ready != corev1.ConditionTrue {
			node.Spec.Taints = []corev1.Taint{{Key: corev1.TaintNodeUnreachable, Effect: corev1.TaintEffectNoSchedule}}
		}
	})
	editStatus(node, func() { node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: ready}} })
}
