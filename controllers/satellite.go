package controllers

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/children"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/pki"
)

const satelliteSetPrefix = "satellite."

// satelliteReconciler gives each satellite that calls Nova a certificate, and one of type node a DaemonSet.
type satelliteReconciler struct{ *operator }

func (r satelliteReconciler) register() error {
	return r.pinnedController(v1.KindSatellite, &v1.SatelliteList{}, satelliteSetPrefix, workload.LabelSatellite).For(&v1.Satellite{}).Complete(r)
}

func (r satelliteReconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	satellite, setName := &v1.Satellite{}, satelliteSetPrefix+request.Name
	if err := r.Get(ctx, request.NamespacedName, satellite); client.IgnoreNotFound(err) != nil {
		return ctrl.Result{}, err
	} else if err != nil || satellite.DeletionTimestamp != nil {
		_, err := r.keeper.Keep(ctx, request.Namespace, setName, nil)
		return ctrl.Result{}, err
	}
	before := satellite.DeepCopy()

	household, _, err := r.rosters.Read(ctx, request.Namespace)
	if err != nil {
		return ctrl.Result{}, err
	}
	var wanted []children.Child
	if protocol, _ := satellite.Spec.Dial(); protocol == "" {
		certificate, err := r.certificates.secret(ctx, workload.SatelliteName(satellite),
			pki.Identity{Household: satellite.Namespace, Role: pki.Satellite, Name: satellite.Name})
		if err != nil {
			return ctrl.Result{}, err
		}
		wanted = children.Of(satellite, certificate)
	}
	if satellite.Spec.Node != nil && household != nil {
		wanted = append(wanted, children.Of(satellite, r.options.Workloads.Satellite(satellite))...)
	}
	applied, applyErr := r.keeper.Keep(ctx, request.Namespace, setName, wanted)

	running, observeErr := noHousehold, error(nil)
	if household != nil {
		running, observeErr = r.running(ctx, satellite, applied)
	}
	running = worst(applyTrouble(applyErr), running)
	verdict, wait := r.statuses.verdict(satellite, v1.KindSatellite, &satellite.Status)
	set(satellite, v1.ConditionReady, readiness(running, verdict))
	set(satellite, v1.ConditionRunning, running)
	if satellite.Spec.Node == nil {
		unset(satellite, v1.ConditionRunning)
	}
	return result(sooner(wait, renewalCheck), errors.Join(applyErr, observeErr, r.statuses.write(ctx, before, satellite)))
}

var noHousehold = no("NoHousehold", "nothing runs until this namespace has a Household named "+v1.HouseholdName)

func (r satelliteReconciler) running(ctx context.Context, satellite *v1.Satellite, applied children.Generations) (state, error) {
	if satellite.Spec.Node == nil {
		return state{}, nil
	}
	rollout, err := r.daemonSetRollout(ctx, satellite.Namespace, workload.SatelliteName(satellite), satellite.Spec.Node.Name, applied)
	return rollout.state, err
}
