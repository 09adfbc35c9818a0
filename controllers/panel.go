package controllers

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/children"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/pki"
)

const panelSetPrefix = "panel."

// panelReconciler gives a Panel with a node its kiosk: a certificate and a DaemonSet.
type panelReconciler struct{ *operator }

func (r panelReconciler) register() error {
	return r.pinnedController(v1.KindPanel, &v1.PanelList{}, panelSetPrefix, workload.LabelPanel).For(&v1.Panel{}).Complete(r)
}

func (r panelReconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	panel := &v1.Panel{}
	if err := r.Get(ctx, request.NamespacedName, panel); client.IgnoreNotFound(err) != nil {
		return ctrl.Result{}, err
	} else if err != nil || panel.DeletionTimestamp != nil {
		return ctrl.Result{}, r.removeKiosk(ctx, request)
	}
	before := panel.DeepCopy()

	verdict, wait := r.statuses.verdict(panel, v1.KindPanel, &panel.Status)
	if panel.Spec.Node == nil {
		set(panel, v1.ConditionReady, verdict)
		unset(panel, v1.ConditionRunning)
		return result(wait, errors.Join(r.removeKiosk(ctx, request), r.statuses.write(ctx, before, panel)))
	}
	running, err := r.keepKiosk(ctx, panel)
	set(panel, v1.ConditionReady, readiness(running, verdict))
	set(panel, v1.ConditionRunning, running)
	return result(sooner(wait, renewalCheck), errors.Join(err, r.statuses.write(ctx, before, panel)))
}

func (r panelReconciler) removeKiosk(ctx context.Context, panel ctrl.Request) error {
	_, err := r.keeper.Keep(ctx, panel.Namespace, panelSetPrefix+panel.Name, nil)
	return err
}

func (r panelReconciler) keepKiosk(ctx context.Context, panel *v1.Panel) (state, error) {
	household, _, err := r.rosters.Read(ctx, panel.Namespace)
	if err != nil {
		return applyTrouble(err), err
	}
	if household == nil {
		return noHousehold, r.removeKiosk(ctx, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(panel)})
	}
	certificate, err := r.certificates.secret(ctx, workload.KioskName(panel), pki.Identity{Household: panel.Namespace, Role: pki.Kiosk, Name: panel.Name})
	if err != nil {
		return applyTrouble(err), err
	}
	applied, applyErr := r.keeper.Keep(ctx, panel.Namespace, panelSetPrefix+panel.Name, children.Of(panel, certificate, r.options.Workloads.Kiosk(panel)))
	rollout, err := r.daemonSetRollout(ctx, panel.Namespace, workload.KioskName(panel), panel.Spec.Node.Name, applied)
	return worst(applyTrouble(applyErr), kioskTrouble(rollout.pods), rollout.state), errors.Join(applyErr, err)
}

// kioskTrouble explains what podTrouble cannot see in a pod of several containers.
func kioskTrouble(pods []corev1.Pod) state {
	for _, pod := range pods {
		// The image is first asked for by the init container.
		initial := pod
		initial.Status.ContainerStatuses = pod.Status.InitContainerStatuses
		if trouble := podTrouble(&initial); trouble.isFalse() {
			return trouble
		}
		for _, container := range pod.Status.ContainerStatuses {
			if container.Name == workload.DisplayContainer && !container.Ready && container.LastTerminationState.Terminated != nil {
				return no("NoDisplay", fmt.Sprintf("the screen of node %s cannot be opened: check that it has a graphics card, and that no desktop "+
					"or other Panel holds it; see kubectl logs -n %s %s -c %s", pod.Spec.NodeName, pod.Namespace, pod.Name, container.Name))
			}
		}
	}
	return state{}
}
