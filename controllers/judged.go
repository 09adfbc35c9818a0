package controllers

import (
	"context"
	"strings"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "nova.home.arpa/nova/api/v1"
)

type pointerTo[T any] interface {
	*T
	v1.Object
}

// judgedReconciler serves the kinds that need no pod, and that home alone can judge.
type judgedReconciler[T any, P pointerTo[T]] struct {
	*operator
	kind   string
	status func(P) any
}

func registerJudged[T any, P pointerTo[T]](o *operator, kind string, status func(P) any) error {
	return o.controller(strings.ToLower(kind), 4).
		For(P(new(T))).
		WatchesRawSource(o.verdicts(ofKind(kind))).
		Complete(judgedReconciler[T, P]{o, kind, status})
}

func (r judgedReconciler[T, P]) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	object := P(new(T))
	if err := r.Get(ctx, request.NamespacedName, object); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	before := object.DeepCopyObject().(P)
	ready, wait := r.statuses.verdict(object, r.kind, r.status(object))
	set(object, v1.ConditionReady, ready)
	return result(wait, r.statuses.write(ctx, before, object))
}
