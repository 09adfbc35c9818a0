package controllers

import (
	"context"
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/children"
)

// pinnedController watches for a kind whose objects each get a certificate and a DaemonSet on one node.
func (o *operator) pinnedController(kind string, empty client.ObjectList, setPrefix, podLabel string) *builder.Builder {
	owner := enqueue(func(child client.Object) []ctrl.Request {
		if name, ours := strings.CutPrefix(child.GetLabels()[children.LabelSet], setPrefix); ours {
			return request(child.GetNamespace(), name)
		}
		if name := child.GetLabels()[podLabel]; name != "" {
			return request(child.GetNamespace(), name)
		}
		return nil
	})
	// A Node has no namespace, which lists them all.
	neighbours := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, changed client.Object) (requests []ctrl.Request) {
		list := empty.DeepCopyObject().(client.ObjectList)
		_ = o.List(ctx, list, client.InNamespace(changed.GetNamespace())) // The cache fails only at shutdown.
		_ = meta.EachListItem(list, func(item runtime.Object) error {     // It fails only if this function does.
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(item.(client.Object))})
			return nil
		})
		return requests
	})
	return o.controller(strings.ToLower(kind), 1).
		Watches(&appsv1.DaemonSet{}, owner).Watches(&corev1.Secret{}, owner).Watches(&corev1.Pod{}, owner).
		Watches(&v1.Household{}, neighbours).Watches(&corev1.Node{}, neighbours, builder.WithPredicates(nodeHealthChanged)).
		WatchesRawSource(o.verdicts(ofKind(kind)))
}

// daemonSetRollout is for one that is pinned to the node in an object's spec.node.name.
func (o *operator) daemonSetRollout(ctx context.Context, namespace, name, nodeName string, applied children.Generations) (rollout, error) {
	var (
		node      corev1.Node
		daemonSet appsv1.DaemonSet
	)
	switch err := o.Get(ctx, client.ObjectKey{Name: nodeName}, &node); {
	case apierrors.IsNotFound(err):
		return rollout{state: no("NodeMissing", fmt.Sprintf("there is no node %q: set spec.node.name to one that kubectl get nodes prints", nodeName))}, nil
	case err != nil:
		return rollout{state: starting(name)}, err
	case !nodeReady(&node):
		return rollout{state: no("NodeNotReady", fmt.Sprintf("node %s is not ready: check its power and network", node.Name))}, nil
	}
	if err := o.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, &daemonSet); err != nil {
		return rollout{state: starting(name)}, client.IgnoreNotFound(err)
	}
	status := daemonSet.Status
	done := status.ObservedGeneration >= max(daemonSet.Generation, applied.Of("DaemonSet", name)) &&
		status.NumberAvailable > 0 && status.UpdatedNumberScheduled == status.DesiredNumberScheduled
	return o.podRollout(ctx, namespace, name, daemonSet.Spec.Selector.MatchLabels, done)
}
