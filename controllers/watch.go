package controllers

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"nova.home.arpa/nova/internal/manifest"
)

// controller starts building one. Its retries stay close enough to notice soon that the API server is back.
func (o *operator) controller(name string, workers int) *builder.Builder {
	return ctrl.NewControllerManagedBy(o.manager).Named(name).WithOptions(controller.Options{
		MaxConcurrentReconciles: workers,
		RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](50*time.Millisecond, 30*time.Second),
	})
}

func request(namespace, name string) []ctrl.Request {
	return []ctrl.Request{{NamespacedName: types.NamespacedName{Namespace: namespace, Name: name}}}
}

func enqueue(requests func(client.Object) []ctrl.Request) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(_ context.Context, object client.Object) []ctrl.Request { return requests(object) })
}

// verdicts wakes a controller when home's verdict on something changes, or goes stale.
func (o *operator) verdicts(requests func(namespace string, changed manifest.Key) []ctrl.Request) source.Source {
	return source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
		o.statuses.ledger.Listen(func(namespace string, changed manifest.Key) {
			for _, request := range requests(namespace, changed) {
				queue.Add(request)
			}
		})
		return nil
	})
}

func ofKind(kind string) func(string, manifest.Key) []ctrl.Request {
	return func(namespace string, changed manifest.Key) []ctrl.Request {
		if changed.Kind != kind {
			return nil
		}
		return request(namespace, changed.Name)
	}
}

// sooner is the shorter of two waits, where zero stands for never.
func sooner(a, b time.Duration) time.Duration {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}

func result(after time.Duration, err error) (ctrl.Result, error) {
	if err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: after}, nil
}
