package controllers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/children"
	"nova.home.arpa/nova/controllers/roster"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/pki"
)

const householdSet = "household"

// householdReconciler runs home, turn and dashboard, and outside while something needs it.
type householdReconciler struct{ *operator }

func (r householdReconciler) register() error {
	b := r.controller("household", 1).For(&v1.Household{}).
		WatchesRawSource(r.verdicts(func(namespace string, changed manifest.Key) []ctrl.Request {
			if changed.Kind == v1.KindDevice || changed.Kind == v1.KindZone {
				return nil
			}
			return request(namespace, v1.HouseholdName)
		}))
	for _, kind := range append(children.Kinds(), &corev1.Pod{}, &corev1.PersistentVolumeClaim{},
		&v1.Satellite{}, &v1.Calendar{}, &v1.Channel{}, &v1.Monitor{}, &v1.Webhook{}, &v1.ToolServer{}, &v1.VoiceProfile{}, &v1.TTSEngine{}, &v1.InferenceEngine{}) {
		b = b.Watches(kind, enqueue(func(object client.Object) []ctrl.Request { return request(object.GetNamespace(), v1.HouseholdName) }))
	}
	return b.Complete(r)
}

func (r householdReconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	household, engines, err := r.rosters.Read(ctx, request.Namespace)
	if err != nil {
		return ctrl.Result{}, err
	}
	if household == nil {
		_, err := r.keeper.Keep(ctx, request.Namespace, householdSet, nil)
		return ctrl.Result{}, err
	}
	before := household.DeepCopy()

	stored, storeErr := r.keepClaim(ctx, household)
	applied, applyErr := r.keepWorkloads(ctx, household, engines)
	running, observeErr := r.running(ctx, household.Namespace, applied)
	running = worst(applyTrouble(errors.Join(storeErr, applyErr)), running)

	verdict, wait := r.statuses.verdict(household, v1.KindHousehold, &household.Status)
	household.Status.Voice = before.Status.Voice // The engines' pass writes it.
	set(household, v1.ConditionReady, readiness(running, verdict))
	set(household, v1.ConditionRunning, running)
	set(household, v1.ConditionStored, stored)
	judgeBackups(household, verdict)
	wait = sooner(wait, r.judgeDefaultSpeech(household, engines))
	household.Status.URL = r.panelURL(ctx, household)

	return result(sooner(wait, renewalCheck), errors.Join(storeErr, applyErr, observeErr, r.statuses.write(ctx, before, household)))
}

func (r householdReconciler) keepWorkloads(ctx context.Context, household *v1.Household, engines []roster.Engine) (children.Generations, error) {
	var satellites v1.SatelliteList
	if err := r.List(ctx, &satellites, client.InNamespace(household.Namespace)); err != nil {
		return nil, fmt.Errorf("list satellites: %w", err)
	}
	described := workload.Household{
		Household: household,
		Paired:    slices.ContainsFunc(satellites.Items, func(satellite v1.Satellite) bool { return satellite.Spec.Paired != nil }),
	}
	slices.SortFunc(satellites.Items, func(a, b v1.Satellite) int { return cmp.Compare(a.Name, b.Name) })
	for _, satellite := range satellites.Items {
		if protocol, _ := satellite.Spec.Dial(); protocol != "" {
			described.Dialled = append(described.Dialled, satellite.Spec)
		}
	}
	for _, engine := range engines {
		if engine.External != nil {
			described.External = append(described.External, *engine.External)
		}
		if engine.Active && engine.Role == v1.RoleEmbedding {
			described.Embedding = engine.EngineSource
		}
	}
	var toolServers v1.ToolServerList
	if err := r.List(ctx, &toolServers, client.InNamespace(household.Namespace)); err != nil {
		return nil, fmt.Errorf("list tool servers: %w", err)
	}
	slices.SortFunc(toolServers.Items, func(a, b v1.ToolServer) int { return cmp.Compare(a.Name, b.Name) })
	for _, server := range toolServers.Items {
		described.ToolServers = append(described.ToolServers, server.Spec)
	}
	var calendars v1.CalendarList
	if err := r.List(ctx, &calendars, client.InNamespace(household.Namespace)); err != nil {
		return nil, fmt.Errorf("list calendars: %w", err)
	}
	for _, calendar := range calendars.Items {
		described.Calendars = append(described.Calendars, calendar.Spec)
	}
	var channels v1.ChannelList
	var monitors v1.MonitorList
	if err := errors.Join(r.List(ctx, &channels, client.InNamespace(household.Namespace)), r.List(ctx, &monitors, client.InNamespace(household.Namespace))); err != nil {
		return nil, fmt.Errorf("list channels and monitors: %w", err)
	}
	for _, channel := range channels.Items {
		described.Channels = append(described.Channels, channel.Spec)
	}
	described.Monitors = len(monitors.Items) > 0
	var webhooks v1.WebhookList
	if err := r.List(ctx, &webhooks, client.InNamespace(household.Namespace)); err != nil {
		return nil, fmt.Errorf("list webhooks: %w", err)
	}
	for _, webhook := range webhooks.Items {
		described.Webhooks = append(described.Webhooks, webhook.Spec)
	}
	roles := append(slices.Clone(workload.Core), pki.CLI, pki.Doctor)
	if described.UsesOutside() {
		roles = append(roles, pki.Outside)
	}
	if described.BacksUp() {
		roles = append(roles, pki.Backup)
	}
	var wanted []children.Child
	for _, role := range roles {
		certificate, err := r.certificates.secret(ctx, workload.Name(role), pki.Identity{Household: household.Namespace, Role: role})
		if err != nil {
			return nil, err
		}
		wanted = append(wanted, children.Of(household, certificate)...)
	}
	wanted = append(wanted, children.Of(household, r.options.Workloads.Household(described)...)...)
	return r.keeper.Keep(ctx, household.Namespace, householdSet, wanted)
}

func (r householdReconciler) running(ctx context.Context, namespace string, applied children.Generations) (state, error) {
	var states []state
	for _, role := range workload.Core {
		rollout, err := r.deploymentRollout(ctx, namespace, workload.Name(role), applied)
		if err != nil || role == pki.Home && !rollout.isTrue() {
			// The others cannot be scheduled before home is, which is no trouble of their own.
			return rollout.state, err
		}
		states = append(states, rollout.state)
	}
	return worst(states...), nil
}

// judgeDefaultSpeech speaks for the default engines, which have no object to hold a status.
func (r householdReconciler) judgeDefaultSpeech(household *v1.Household, engines []roster.Engine) (wait time.Duration) {
	var judged state
	for _, engine := range engines {
		if !engine.Implied {
			continue
		}
		name := engine.Object.GetName()
		found := r.statuses.ledger.Find(household.Namespace, manifest.Key{Kind: engine.Kind, Name: name})
		switch {
		case found.Awaited > 0 && meta.FindStatusCondition(household.Status.Conditions, v1.ConditionDefaultSpeech) != nil:
			return found.Awaited
		case found.Verdict == nil:
			judged = state{"Unknown", reasonNotReported, "home has not reported on the default engine " + name}
		case !found.Verdict.GetReady():
			judged = no("NotAnswering", fmt.Sprintf("the default engine %s: %s", name, found.Verdict.GetMessage()))
		case judged == state{}:
			judged = yes("Answering", "the default CPU engines stand in for those not declared")
		}
	}
	if judged == (state{}) {
		unset(household, v1.ConditionDefaultSpeech)
	}
	set(household, v1.ConditionDefaultSpeech, judged)
	return 0
}

// panelURL is empty until an ingress controller has taken the Ingress up.
func (r householdReconciler) panelURL(ctx context.Context, household *v1.Household) string {
	var ingress networkingv1.Ingress
	wanted := household.Spec.Cluster.Ingress
	if wanted == nil || r.Get(ctx, client.ObjectKey{Namespace: household.Namespace, Name: workload.Name(pki.Dashboard)}, &ingress) != nil {
		return ""
	}
	for _, served := range ingress.Status.LoadBalancer.Ingress {
		if wanted.Traefik != nil {
			return wanted.Traefik.URL()
		}
		if served.Hostname != "" {
			return "https://" + served.Hostname
		}
	}
	return ""
}
