package controllers

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/pki"
)

// strayCheck is how often an overdue pod's node is looked at again.
const strayCheck = 10 * time.Second

// strayReconciler finishes deleting the pods that a dead node never will. Until they are gone, a
// Recreate rollout waits for them. Home's pod is left alone: only its node can vouch that the
// database is closed.
type strayReconciler struct{ *operator }

func (r strayReconciler) register() error {
	return r.controller("stray", 1).For(&corev1.Pod{}, builder.WithPredicates(predicate.NewPredicateFuncs(func(pod client.Object) bool {
		role := pki.Role(pod.GetLabels()[workload.LabelComponent])
		return pod.GetDeletionTimestamp() != nil && (role == pki.Turn || role == pki.Engine || role == pki.Trainer)
	}))).Complete(r)
}

func (r strayReconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	var (
		pod  corev1.Pod
		node corev1.Node
	)
	if err := r.Get(ctx, request.NamespacedName, &pod); err != nil || pod.DeletionTimestamp == nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if grace := time.Until(pod.DeletionTimestamp.Time); grace > 0 {
		return ctrl.Result{RequeueAfter: grace}, nil
	}
	// Kubernetes itself removes the pods of a deleted node.
	if err := r.Get(ctx, client.ObjectKey{Name: pod.Spec.NodeName}, &node); err != nil || nodeReady(&node) {
		return result(strayCheck, client.IgnoreNotFound(err))
	}
	if err := r.Delete(ctx, &pod, client.GracePeriodSeconds(0), client.Preconditions{UID: &pod.UID}); client.IgnoreNotFound(err) != nil {
		return ctrl.Result{}, fmt.Errorf("remove %s from the dead node %s: %w", pod.Name, node.Name, err)
	}
	return ctrl.Result{}, nil
}

// nodeHealthChanged passes over heartbeats.
var nodeHealthChanged = predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
	before, after := e.ObjectOld.(*corev1.Node), e.ObjectNew.(*corev1.Node)
	return nodeReady(before) != nodeReady(after) || before.Spec.Unschedulable != after.Spec.Unschedulable
}}
