package accelerator

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	novav1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/nodeagent/gpu"
)

const (
	// Use is shown in steps, and a figure stands until the truth is more than slackMiB from it.
	stepMiB  = 64
	slackMiB = 2 * stepMiB
	// maxPods is what the resource's schema admits.
	maxPods = 128
	// maxNodeInName leaves room in a name for the card's part.
	maxNodeInName = 240
)

// name rests on the UUID, because a card's index shifts when another card goes.
func name(node, uuid string) string {
	id := strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(uuid, "GPU-"), "-", ""))
	return fmt.Sprintf("%s-%.8s", strings.TrimRight(node[:min(len(node), maxNodeInName)], ".-"), id)
}

// judge returns the status that the reading calls for. A card that is gone keeps its description.
func judge(accelerator *novav1.Accelerator, reading gpu.Reading) novav1.AcceleratorStatus {
	status := *accelerator.Status.DeepCopy()
	ready := metav1.Condition{Type: novav1.ConditionReady, Status: metav1.ConditionFalse, ObservedGeneration: accelerator.Generation}
	found := slices.IndexFunc(reading.Cards, func(card gpu.Card) bool { return card.UUID == accelerator.Spec.UUID })
	if found < 0 {
		// A card that has failed may not even tell its UUID.
		found = slices.IndexFunc(reading.Cards, func(card gpu.Card) bool { return card.UUID == "" && card.Index == int(status.Index) })
	}
	switch {
	case reading.Problem != "":
		ready.Reason, ready.Message = "DriverUnavailable", reading.Problem
	case found < 0:
		ready.Reason = "CardMissing"
		ready.Message = "the driver no longer lists the card: check its power and seating, or delete this Accelerator if you removed it"
	case reading.Cards[found].Problem != "":
		ready.Reason, ready.Message = "CardFailed", reading.Cards[found].Problem
	default:
		card := reading.Cards[found]
		ready.Status, ready.Reason, ready.Message = metav1.ConditionTrue, "Answering", "the card answers its driver"
		status.Index, status.Product, status.MemoryMiB = int32(card.Index), card.Product, card.MemoryMiB
		status.ComputeCapability, status.DriverVersion = card.ComputeCapability, reading.DriverVersion
		status.UsedMiB, status.Pods = use(card, status)
	}
	if ready.Status != metav1.ConditionTrue {
		status.UsedMiB, status.Pods = 0, nil
	}
	status.ObservedGeneration = accelerator.Generation
	meta.SetStatusCondition(&status.Conditions, ready)
	return status
}

// use rounds each pod's share and the remainder apart, and adds them up. So what other programs
// use, which placement heeds, does not move when only an engine's use does.
func use(card gpu.Card, shown novav1.AcceleratorStatus) (total int32, pods []novav1.PodUse) {
	shownRest, shownByPod := shown.UsedMiB, map[string]int32{}
	for _, pod := range shown.Pods {
		shownRest -= pod.UsedMiB
		shownByPod[pod.UID] = pod.UsedMiB
	}
	byPod := map[string]int32{}
	for _, process := range card.Processes {
		if process.Pod != "" {
			byPod[process.Pod] += process.UsedMiB
		}
	}
	rest := card.UsedMiB
	for _, uid := range slices.Sorted(maps.Keys(byPod))[:min(len(byPod), maxPods)] {
		rest -= byPod[uid]
		if used := settle(byPod[uid], shownByPod[uid]); used > 0 {
			pods = append(pods, novav1.PodUse{UID: uid, UsedMiB: used})
			total += used
		}
	}
	return total + settle(max(0, rest), shownRest), pods
}

func settle(measured, shown int32) int32 {
	if max(measured-shown, shown-measured) <= slackMiB {
		return shown
	}
	return (measured + stepMiB/2) / stepMiB * stepMiB
}
