package controllers

import (
	"context"
	"errors"
	"strings"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/children"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/pki"
)

const adapterSetPrefix = "adapter."

// adapterReconciler gives each DeviceAdapter a certificate, and one that is not external a pod.
type adapterReconciler struct{ *operator }

func (r adapterReconciler) register() error {
	b := r.controller("deviceadapter", 1).For(&v1.DeviceAdapter{}).WatchesRawSource(r.verdicts(ofKind(v1.KindDeviceAdapter))).
		Watches(&v1.Household{}, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, household client.Object) (requests []ctrl.Request) {
			var listed v1.DeviceAdapterList
			_ = r.List(ctx, &listed, client.InNamespace(household.GetNamespace())) // The cache fails only at shutdown.
			for _, declared := range listed.Items {
				requests = append(requests, request(declared.Namespace, declared.Name)...)
			}
			return requests
		}))
	for _, kind := range append(children.Kinds(), &corev1.Pod{}) {
		b = b.Watches(kind, enqueue(func(child client.Object) []ctrl.Request {
			if name, ours := strings.CutPrefix(child.GetLabels()[children.LabelSet], adapterSetPrefix); ours {
				return request(child.GetNamespace(), name)
			}
			if name := child.GetLabels()[workload.LabelAdapter]; name != "" {
				return request(child.GetNamespace(), name)
			}
			return nil
		}))
	}
	return b.Complete(r)
}

func (r adapterReconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	declared, setName := &v1.DeviceAdapter{}, adapterSetPrefix+request.Name
	if err := r.Get(ctx, request.NamespacedName, declared); client.IgnoreNotFound(err) != nil {
		return ctrl.Result{}, err
	} else if err != nil || declared.DeletionTimestamp != nil {
		_, err := r.keeper.Keep(ctx, request.Namespace, setName, nil)
		return ctrl.Result{}, err
	}
	before, name := declared.DeepCopy(), workload.AdapterName(declared)

	household, _, err := r.rosters.Read(ctx, request.Namespace)
	if err != nil {
		return ctrl.Result{}, err
	}
	certificate, err := r.certificates.secret(ctx, name, pki.Identity{Household: declared.Namespace, Role: pki.Adapter, Name: declared.Name})
	if err != nil {
		return ctrl.Result{}, err
	}
	wanted, running := children.Of(declared, certificate), adapterObstacle(household, declared.Spec)
	runs := !running.isFalse() && declared.Spec.External == nil
	if runs {
		wanted = append(wanted, children.Of(declared, r.options.Workloads.Adapter(declared)...)...)
	}
	applied, applyErr := r.keeper.Keep(ctx, request.Namespace, setName, wanted)
	var observeErr error
	if runs {
		var observed rollout
		observed, observeErr = r.deploymentRollout(ctx, declared.Namespace, name, applied)
		running = observed.state
	}

	running = worst(applyTrouble(applyErr), running)
	verdict, wait := r.statuses.verdict(declared, v1.KindDeviceAdapter, &declared.Status)
	set(declared, v1.ConditionReady, readiness(running, verdict))
	set(declared, v1.ConditionRunning, running)
	if declared.Spec.External != nil {
		unset(declared, v1.ConditionRunning)
	}
	return result(sooner(wait, renewalCheck), errors.Join(applyErr, observeErr, r.statuses.write(ctx, before, declared)))
}

// adapterObstacle is why an adapter gets no pod, or the zero state.
func adapterObstacle(household *v1.Household, spec v1.DeviceAdapterSpec) state {
	switch {
	case household == nil:
		return noHousehold
	case spec.Reads(household.Spec.HomeAssistant.TokenSecretRef):
		return no("SecretRefused", "it names Home Assistant's token, which no adapter is given; give it a Secret of its own")
	case spec.Program != nil && spec.Program.Image == "":
		return no("NoImage", "a cluster runs no command of a host; set spec.program.image")
	default:
		return state{}
	}
}
