package controllers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	appsac "k8s.io/client-go/applyconfigurations/apps/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/children"
	"nova.home.arpa/nova/controllers/placement"
	"nova.home.arpa/nova/controllers/roster"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/handover"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/pki"
)

const engineSet = "engines"

// engineReconciler runs TTSEngines and InferenceEngines, and accounts for Accelerators. Cards are
// shared by all households, so each pass covers the whole cluster, and passes never overlap.
type engineReconciler struct {
	*operator
	// decisions are the last pass's, which the cache may not show yet.
	decisions map[string]placement.Decision
	// strangers holds when each pod that is not Nova's was first seen on a card, by UID.
	strangers map[string]time.Time
	// voices are the last pass's too, by Household.
	voices map[types.UID]*v1.VoiceStatus
}

// house is one namespace's part of a pass.
type house struct {
	namespace string
	// household is nil when there is none, and then no engine runs.
	household *v1.Household
	engines   []roster.Engine
	// voice is the point of a change of voice that this pass carries out, in that world.
	voice v1.VoiceStatus
	world handover.World
}

func (h house) runs(engine roster.Engine) bool {
	return h.household != nil && engine.Hosted != nil && !engine.Resting && engine.Object.GetDeletionTimestamp() == nil
}

func (r *engineReconciler) register() error {
	r.voices = map[types.UID]*v1.VoiceStatus{}
	pass := request("", "all")
	always := enqueue(func(client.Object) []ctrl.Request { return pass })
	b := r.controller("engine", 1).
		Watches(&corev1.Node{}, always, builder.WithPredicates(nodeHealthChanged)).
		WatchesRawSource(r.verdicts(func(_ string, changed manifest.Key) []ctrl.Request {
			if !slices.Contains([]string{v1.KindHousehold, v1.KindTTSEngine, v1.KindInferenceEngine, v1.KindVoiceTraining}, changed.Kind) {
				return nil
			}
			return pass
		}))
	for _, kind := range []client.Object{
		&v1.Household{}, &v1.VoiceProfile{}, &v1.TTSEngine{}, &v1.InferenceEngine{}, &v1.Accelerator{},
		&v1.VoiceTraining{}, &batchv1.Job{}, &networkingv1.NetworkPolicy{},
		&appsv1.Deployment{}, &corev1.Service{}, &corev1.Secret{}, &corev1.Pod{},
	} {
		b = b.Watches(kind, always)
	}
	return b.Complete(r)
}

func (r *engineReconciler) Reconcile(ctx context.Context, _ ctrl.Request) (ctrl.Result, error) {
	houses, err := r.observeHouses(ctx)
	if err != nil {
		return ctrl.Result{}, err
	}
	cards, err := r.observeHardware(ctx)
	if err != nil {
		return ctrl.Result{}, err
	}

	demands := r.demands(houses, cards)
	snapshot := placement.Snapshot{Cards: cards.distinctCards(), Engines: demands, Tenants: cards.tenants}
	trainings, err := r.planTrainings(ctx, houses, snapshot)
	if err != nil {
		return ctrl.Result{}, err
	}
	r.decisions = placement.PlaceAround(snapshot, trainings.granted)
	for _, loan := range trainings.granted {
		// What is left is what a dry run has to place engines in.
		snapshot, demands = snapshot.Lend(loan), append(demands, loan.Borrower)
	}
	r.resources.SetPlacement(snapshot, r.decisions)

	wait, problems := renewalCheck, map[string]string{}
	for _, house := range houses {
		deployments, applied, applyErr := r.keepEngines(ctx, house, cards)
		err = errors.Join(err, applyErr)
		views := map[string]engineView{}
		for _, engine := range house.engines {
			seen, observeErr := r.observeEngine(ctx, house, engine, deployments[engine.Key()], applied, applyErr)
			if views[engine.Key()] = seen; seen.running.isFalse() {
				problems[engine.Key()] = seen.running.message
			}
			patience, writeErr := r.writeEngine(ctx, house, engine, seen, cards)
			wait, err = sooner(wait, patience), errors.Join(err, observeErr, writeErr)
		}
		patience, voiceErr := r.stepVoice(ctx, house, views, trainings.all)
		wait, err = sooner(wait, patience), errors.Join(err, voiceErr)
	}
	r.forgetVoices(houses)
	patience, trainingErr := r.keepTrainings(ctx, houses, trainings, cards)
	wait, err = sooner(wait, patience), errors.Join(err, trainingErr)
	r.resources.SetProblems(problems)
	if slices.ContainsFunc(cards.cards, func(card placement.Card) bool { return card.Passing > 0 }) {
		wait = sooner(wait, passingTime)
	}
	return result(wait, errors.Join(err, r.writeAccelerators(ctx, cards, demands)))
}

// observeHouses covers each namespace that has, or still runs, anything to do with engines.
func (r *engineReconciler) observeHouses(ctx context.Context) (houses []house, err error) {
	var (
		households v1.HouseholdList
		voices     v1.TTSEngineList
		models     v1.InferenceEngineList
		services   corev1.ServiceList
	)
	if err := errors.Join(r.List(ctx, &households), r.List(ctx, &voices), r.List(ctx, &models),
		r.List(ctx, &services, client.MatchingLabels{children.LabelSet: engineSet})); err != nil {
		return nil, fmt.Errorf("list engines: %w", err)
	}
	namespaces := map[string]bool{}
	for _, list := range []client.ObjectList{&households, &voices, &models, &services} {
		_ = meta.EachListItem(list, func(item runtime.Object) error { // It fails only if this function does.
			namespaces[item.(client.Object).GetNamespace()] = true
			return nil
		})
	}
	for _, namespace := range slices.Sorted(maps.Keys(namespaces)) {
		household, engines, err := r.rosters.Read(ctx, namespace)
		if err != nil {
			return nil, err
		}
		h, err := r.voiced(ctx, house{namespace: namespace, household: household, engines: engines})
		if err != nil {
			return nil, err
		}
		houses = append(houses, h)
	}
	return houses, nil
}

func (r *engineReconciler) demands(houses []house, cards hardware) (demands []placement.Engine) {
	for _, house := range houses {
		for _, engine := range house.engines {
			if !house.runs(engine) || engine.Hosted.Accelerator == nil {
				continue
			}
			demand := workload.Demand(engine)
			last, decided := r.decisions[demand.Name]
			if !decided {
				// After a restart the Deployment knows best: the status is written later.
				last = placement.Decision{Card: cmp.Or(cards.deployedOn[demand.Name], cmp.Or(engine.Status.Placement, &v1.Placement{}).UUID), Home: engine.Status.HomeCard}
			}
			demand.Card, demand.Home = last.Card, last.Home
			demands = append(demands, demand)
		}
	}
	return demands
}

// keepEngines also returns the names of each engine's Deployments, by roster key and device.
func (r *engineReconciler) keepEngines(ctx context.Context, h house, cards hardware) (map[string]map[string]string, children.Generations, error) {
	var wanted []children.Child
	names := map[string]map[string]string{}
	for _, engine := range h.engines {
		if !h.runs(engine) {
			continue
		}
		var owner client.Object = engine.Object
		if engine.Implied {
			owner = h.household
		}
		if engine.Hosted.Runtime != v1.RuntimeLlamaServer {
			certificate, err := r.certificates.secret(ctx, workload.EngineName(engine),
				pki.Identity{Household: h.namespace, Role: pki.Engine, Name: engine.Object.GetName()})
			if err != nil {
				return nil, nil, err
			}
			wanted = append(wanted, children.Of(owner, certificate)...)
		}
		names[engine.Key()] = map[string]string{}
		for _, device := range workload.Devices(engine.Hosted) {
			wanted = append(wanted, children.Of(owner, workload.EngineService(engine, device))...)
			if deployment := r.deployment(h, engine, device, cards); deployment != nil {
				wanted = append(wanted, children.Of(owner, deployment)...)
				names[engine.Key()][device] = *deployment.Name
			}
		}
	}
	applied, err := r.keeper.Keep(ctx, h.namespace, engineSet, wanted)
	return names, applied, err
}

// deployment is nil for a GPU pod that may not start.
func (r *engineReconciler) deployment(h house, engine roster.Engine, device string, cards hardware) *appsac.DeploymentApplyConfiguration {
	decision := r.decisions[engine.Key()]
	if device == workload.CPU {
		// The home card stays the same through a failure, so the stand-by is not restarted when it is needed.
		home, _ := cards.find(decision.Home)
		return r.options.Workloads.OnCPU(engine, h.household.Spec.Cluster.HomeNode, home.Node)
	}
	if decision.Card == "" || decision.Waiting {
		return nil
	}
	card, _ := cards.find(decision.Card)
	return r.options.Workloads.OnCard(engine, card, decision.Build)
}
