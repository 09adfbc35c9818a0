package controllers

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/children"
	"nova.home.arpa/nova/controllers/placement"
	"nova.home.arpa/nova/controllers/roster"
	"nova.home.arpa/nova/controllers/workload"
)

// engineView is how a hosted engine's pods are doing. It is zero for an external engine.
type engineView struct {
	// running covers all that the spec asks for, and placed only the card.
	running, placed state
	// gpu and cpu are zero for a device that the engine does not use.
	gpu, cpu rollout
}

func (r *engineReconciler) observeEngine(ctx context.Context, h house, engine roster.Engine, deployments map[string]string,
	applied children.Generations, applyErr error,
) (view engineView, err error) {
	if h.household == nil {
		return engineView{running: noHousehold}, nil
	}
	if !h.runs(engine) {
		return view, nil
	}
	switch decision := r.decisions[engine.Key()]; {
	case engine.Hosted.Accelerator == nil:
	case len(workload.Demand(engine).Builds) == 0:
		view.placed = no(reasonNoGPUBuild, noGPUBuild(engine.Hosted))
	case decision.Displaced:
		view.placed = no("Displaced", decision.Why)
	case decision.Card == "":
		view.placed = no("NoCard", decision.Why)
	case decision.Waiting:
		view.placed = no("WaitingForMemory", decision.Why)
	default:
		view.placed = yes("Placed", "")
	}
	var failed state
	for device, into := range map[string]*rollout{workload.CUDA: &view.gpu, workload.CPU: &view.cpu} {
		name := deployments[device]
		if name == "" {
			continue
		}
		if *into, err = r.deploymentRollout(ctx, h.namespace, name, applied); err != nil {
			return engineView{running: starting(name)}, err
		}
		if into.reason == reasonStarting {
			into.message += "; the first start on a node downloads the model"
		}
		if applied.Of("Deployment", name) == 0 {
			failed = applyTrouble(applyErr)
			into.state = worst(failed, starting(name))
		}
	}
	if deployments == nil {
		failed = applyTrouble(applyErr)
	}
	view.running = worst(failed, view.placed, view.gpu.state, view.cpu.state)
	return view, nil
}

const reasonNoGPUBuild = "NoGPUBuild"

func noGPUBuild(hosted *v1.HostedEngine) string {
	if workload.HasPrecisions(hosted.Runtime) {
		return fmt.Sprintf("%s has no precision %q on a GPU: remove spec.hosted.precision to have one chosen", hosted.Runtime, hosted.Precision)
	}
	return fmt.Sprintf("%s runs on the CPU only: remove spec.hosted.accelerator", hosted.Runtime)
}

func (r *engineReconciler) writeEngine(ctx context.Context, h house, engine roster.Engine, view engineView, cards hardware) (time.Duration, error) {
	if engine.Implied {
		return 0, nil
	}
	object := engine.Object
	before := object.DeepCopyObject().(v1.Object)
	var fields any = engine.Status
	if voice, synthesis := object.(*v1.TTSEngine); synthesis {
		fields = &voice.Status
	}
	ready, wait := r.statuses.verdict(object, engine.Kind, fields)
	switch {
	case view.running.isFalse() && !view.gpu.isTrue() && !view.cpu.isTrue():
		ready = view.running
	case ready.isTrue() && view.placed != state{} && !view.gpu.isTrue():
		ready = yes("OnStandBy", "its CPU stand-by answers: "+view.running.message)
	}
	declared, _ := roster.Of(object)
	if voice, synthesis := object.(*v1.TTSEngine); synthesis {
		ready = h.standing(voice, before.(*v1.TTSEngine), ready)
	}
	set(object, v1.ConditionReady, ready)

	decision := r.decisions[engine.Key()]
	card, accelerator := cards.find(decision.Card)
	status := engine.Status
	status.Placement, status.HomeCard, status.DeclaredMiB, status.MeasuredMiB = nil, decision.Home, 0, 0
	var budget, stalled state
	switch {
	case accelerator != nil:
		status.Placement = &v1.Placement{
			Device: workload.CUDA, Node: card.Node, Accelerator: accelerator.Name, UUID: card.UUID, Precision: decision.Build.Precision,
		}
		status.DeclaredMiB, status.MeasuredMiB = workload.CardMiB(engine.Hosted), cards.measured[engine.Key()]
		budget = withinBudget(placement.MiB(status.DeclaredMiB), placement.MiB(status.MeasuredMiB))
		if view.placed.isTrue() {
			view.placed.message = fmt.Sprintf("%s MiB on %s", placement.MiB(status.DeclaredMiB), card)
		}
	case view.cpu.state != state{}:
		status.Placement = &v1.Placement{Device: workload.CPU}
		if len(view.cpu.pods) > 0 {
			status.Placement.Node = view.cpu.pods[0].Spec.NodeName
		}
	}
	if hosted := declared.Hosted; h.household != nil && hosted != nil && hosted.Accelerator != nil && hosted.CPUFallback == nil && len(workload.Demand(declared).Builds) == 0 {
		stalled = yes(reasonNoGPUBuild, noGPUBuild(hosted))
	}
	for _, c := range []struct {
		name string
		state
	}{{v1.ConditionRunning, view.running}, {v1.ConditionPlaced, view.placed}, {v1.ConditionWithinBudget, budget}, {v1.ConditionStalled, stalled}} {
		if set(object, c.name, c.state); c.state == (state{}) {
			unset(object, c.name)
		}
	}

	if err := r.statuses.write(ctx, before, object); err != nil {
		return 0, err
	}
	// The resource version moves only when the write went through.
	if was, _ := roster.Of(before); accelerator != nil && was.Status.Placement != nil && was.Status.Placement.UUID != "" &&
		was.Status.Placement.UUID != card.UUID && before.GetResourceVersion() != object.GetResourceVersion() {
		r.statuses.events.Eventf(object, accelerator, corev1.EventTypeNormal, "Moved", v1.ConditionPlaced, "moved from %s to %s", was.Status.Placement.Accelerator, accelerator.Name)
	}
	return wait, nil
}

func withinBudget(declared, measured placement.MiB) state {
	switch {
	case measured == 0:
		return state{}
	case measured > declared:
		return no("OverBudget", fmt.Sprintf("uses %s MiB but declares %s: raise spec.hosted.accelerator.memoryMiB", measured, declared))
	default:
		return yes("WithinBudget", "")
	}
}
