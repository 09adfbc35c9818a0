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
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/roster"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/handover"
	"nova.home.arpa/nova/internal/manifest"
)

// voiced turns a house's roster into what runs at this point of a change of voice.
func (r *engineReconciler) voiced(ctx context.Context, h house) (house, error) {
	if h.household == nil {
		return h, nil
	}
	var profiles v1.VoiceProfileList
	if err := r.List(ctx, &profiles, client.InNamespace(h.namespace)); err != nil {
		return h, fmt.Errorf("list the profiles of %s: %w", h.namespace, err)
	}
	h.world = handover.World{Declared: roster.Voices(h.engines), Defaults: r.rosters.DefaultSpeech, Turn: r.statuses.ledger.Voice(h.namespace)}
	h.world.Chosen = handover.Chosen(h.household, profiles.Items, slices.Collect(maps.Keys(h.world.Declared)))
	if known := cmp.Or(r.voices[h.household.UID], h.household.Status.Voice); known != nil {
		h.voice = *known
	} else {
		// The first step comes before the pass, which would stop a chosen engine that runs already.
		h.voice = handover.Step(v1.VoiceStatus{}, h.world, time.Now())
	}
	h.engines = roster.Voiced(h.namespace, h.engines, h.voice, h.world.Turn.GetAuditions())
	return h, nil
}

// stepVoice moves a change of voice on by what this pass saw, and stores it. Storing it brings the
// next pass, which acts on it.
func (r *engineReconciler) stepVoice(ctx context.Context, h house, views map[string]engineView, trainings []v1.VoiceTraining) (time.Duration, error) {
	if h.household == nil {
		return 0, nil
	}
	if resident := h.voice.Resident; resident != nil {
		h.world.Resident = instanceOf(views[roster.Key(h.namespace, v1.KindTTSEngine, resident.Name)])
		h.world.Resident = h.awaitingTraining(trainings)
		var err error
		if h.world.Resident.Present, err = r.present(ctx, h.namespace, resident.Name); err != nil {
			return 0, err
		}
	}
	status := handover.Step(h.voice, h.world, time.Now())
	wait := r.statuses.ledger.Find(h.namespace, manifest.Key{Kind: v1.KindHousehold, Name: h.household.Name}).Awaited
	// Just after the operator's start, that home is silent says nothing of who speaks.
	if wait == 0 || status.Phase != h.voice.Phase || status.Message == "" {
		status = handover.Explained(status, h.world.Turn.GetSpeaking(), h.world.Resident.Problem)
	}
	r.voices[h.household.UID] = &status
	switch {
	case status.RolledBack != nil && h.voice.RolledBack == nil:
		r.statuses.events.Eventf(h.household, nil, corev1.EventTypeWarning, "VoiceRolledBack", "ChangeVoice", "%.*s", maxMessage, handover.Rollback(status))
	case status.Phase == v1.VoiceFailed && h.voice.Phase != v1.VoiceFailed:
		r.statuses.events.Eventf(h.household, nil, corev1.EventTypeWarning, "VoiceFailed", "ChangeVoice", "%.*s", maxMessage, status.Message)
	case status.Phase == v1.VoiceReady && h.voice.Phase != v1.VoiceReady && status.Loads > 1:
		r.statuses.events.Eventf(h.household, nil, corev1.EventTypeNormal, "VoiceSwitched", "ChangeVoice", "%s is in use", status.Resident.Name)
	}
	if status.Deadline != nil {
		wait = sooner(wait, handover.Recheck)
	}
	after := h.household.DeepCopy()
	after.Status.Voice = status.DeepCopy()
	return wait, r.statuses.write(ctx, h.household, after)
}

func instanceOf(view engineView) handover.Instance {
	instance := handover.Instance{Up: view.gpu.isTrue() || view.cpu.isTrue(), Problem: view.running.message}
	switch view.running.reason {
	case "Crashing", reasonNoGPUBuild:
		instance.Outlook = handover.Broken
	case "NoCard", "ImageMissing", "Unschedulable", "PodRefused":
		instance.Outlook = handover.Troubled
	case "WaitingForMemory", "Displaced", "ApplyFailed":
		instance.Outlook = handover.Queued
	}
	// The card's trouble is not the end while the engine's own CPU stand-by is on its way.
	if view.cpu.reason == reasonStarting {
		instance.Outlook = handover.Starting
	}
	return instance
}

// awaitingTraining keeps the wait for a first trained voice off the resident engine's clock.
func (h house) awaitingTraining(trainings []v1.VoiceTraining) handover.Instance {
	instance, hosted := h.world.Resident, h.voice.Resident.Spec.Hosted
	trained := slices.ContainsFunc(trainings, func(t v1.VoiceTraining) bool { return t.Namespace == h.namespace && t.Status.Voice != "" })
	if hosted != nil && hosted.Runtime == v1.RuntimeGPTSoVITS && !trained && !instance.Up && instance.Outlook == handover.Starting {
		instance.Outlook, instance.Problem = handover.Queued, "waiting for a VoiceTraining to succeed"
	}
	return instance
}

// present reports whether a synthesis engine has, or may yet get, a pod. One on a dead node never
// ends, and placement keeps off that node's cards.
func (r *engineReconciler) present(ctx context.Context, namespace, name string) (bool, error) {
	var (
		deployments appsv1.DeploymentList
		pods        corev1.PodList
		nodes       corev1.NodeList
		its         = client.MatchingLabels{workload.LabelEngineKind: v1.KindTTSEngine, workload.LabelEngine: name}
	)
	if err := errors.Join(r.List(ctx, &deployments, client.InNamespace(namespace), its), r.List(ctx, &pods, client.InNamespace(namespace), its), r.List(ctx, &nodes)); err != nil {
		return true, fmt.Errorf("list the pods of the voice %s: %w", name, err)
	}
	return len(deployments.Items) > 0 || slices.ContainsFunc(pods.Items, func(pod corev1.Pod) bool {
		return !finished(&pod) && (pod.Spec.NodeName == "" ||
			slices.ContainsFunc(nodes.Items, func(node corev1.Node) bool { return node.Name == pod.Spec.NodeName && nodeReady(&node) }))
	}), nil
}

// standing is a TTSEngine's readiness, given what its pods and home say. One that does not answer
// keeps the voices and settings that it last published.
func (h house) standing(engine, before *v1.TTSEngine, otherwise state) state {
	if status := &engine.Status; len(status.Voices) == 0 && engine.Spec.Hosted != nil {
		status.Voices, status.Settings, status.VoiceSource = before.Status.Voices, before.Status.Settings, before.Status.VoiceSource
	}
	switch ready, reason, message := handover.Standing(h.voice, v1.VoiceEngine{Name: engine.Name, Spec: engine.Spec.EngineSource}); {
	case reason == "" || h.household == nil:
		return otherwise
	case ready:
		return yes(reason, message)
	default:
		return no(reason, message)
	}
}

// forgetVoices drops what is remembered of households that are gone.
func (r *engineReconciler) forgetVoices(houses []house) {
	for uid := range r.voices {
		if !slices.ContainsFunc(houses, func(h house) bool { return h.household != nil && h.household.UID == uid }) {
			delete(r.voices, uid)
		}
	}
}
