package controllers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/placement"
	"nova.home.arpa/nova/controllers/roster"
	"nova.home.arpa/nova/controllers/workload"
)

// passingTime is how long an unknown pod on a card may be one of Nova's that has just ended, since
// nodeagent's report lags behind the pod's deletion.
const passingTime = time.Minute

// hardware is what the cluster shows of its cards, and of Nova's pods on them.
type hardware struct {
	accelerators []v1.Accelerator
	// cards holds one for each accelerator, in the same order.
	cards   []placement.Card
	tenants []placement.Tenant
	// deployedOn gives the card of an engine's Deployment, and measured its pods' use, by roster key.
	deployedOn map[string]string
	measured   map[string]int32
}

// find prefers a usable card: one moved to another host leaves its old Accelerator behind.
func (h hardware) find(uuid string) (placement.Card, *v1.Accelerator) {
	found := -1
	for i, card := range h.cards {
		if card.UUID == uuid && (found < 0 || h.cards[found].Trouble != "" && card.Trouble == "") {
			found = i
		}
	}
	if found < 0 {
		return placement.Card{}, nil
	}
	return h.cards[found], &h.accelerators[found]
}

func (h hardware) distinctCards() []placement.Card {
	return slices.DeleteFunc(slices.Clone(h.cards), func(card placement.Card) bool {
		chosen, _ := h.find(card.UUID)
		return chosen != card
	})
}

func (r *engineReconciler) observeHardware(ctx context.Context) (hardware, error) {
	var (
		accelerators v1.AcceleratorList
		nodes        corev1.NodeList
		deployments  appsv1.DeploymentList
		jobs         batchv1.JobList
		pods         corev1.PodList
		onCards      = client.MatchingLabels{workload.LabelDevice: workload.CUDA}
	)
	if err := errors.Join(r.List(ctx, &accelerators), r.List(ctx, &nodes), r.List(ctx, &deployments, onCards), r.List(ctx, &jobs, onCards), r.List(ctx, &pods, onCards)); err != nil {
		return hardware{}, fmt.Errorf("list cards and their pods: %w", err)
	}
	slices.SortFunc(accelerators.Items, func(a, b v1.Accelerator) int { return cmp.Compare(a.Name, b.Name) })
	h := hardware{accelerators: accelerators.Items, deployedOn: map[string]string{}, measured: map[string]int32{}}

	slices.SortFunc(deployments.Items, func(a, b appsv1.Deployment) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
	since := map[[2]string]*metav1.Time{}
	for _, deployment := range deployments.Items {
		tenant := tenantOf(&deployment)
		h.tenants, h.deployedOn[tenant.Engine] = append(h.tenants, tenant), tenant.Card
		since[[2]string{tenant.Engine, tenant.Card}] = &deployment.CreationTimestamp
	}
	for _, job := range jobs.Items {
		if tenant := tenantOf(&job); !jobEnded(&job) {
			h.tenants, since[[2]string{tenant.Engine, tenant.Card}] = append(h.tenants, tenant), &job.CreationTimestamp
		}
	}
	engineOf := map[string]string{}
	for _, pod := range pods.Items {
		tenant := tenantOf(&pod)
		if made := since[[2]string{tenant.Engine, tenant.Card}]; made == nil || pod.CreationTimestamp.Before(made) {
			// Recreate does not wait for the pod of an earlier Deployment, so it counts by itself.
			tenant.Engine = string(pod.UID)
		}
		engineOf[string(pod.UID)] = tenant.Engine
		if !finished(&pod) {
			h.tenants = append(h.tenants, tenant)
		}
	}

	strangers := map[string]time.Time{}
	for _, accelerator := range accelerators.Items {
		card := cardOf(&accelerator, nodes.Items)
		for _, use := range accelerator.Status.Pods {
			if engine, ours := engineOf[use.UID]; ours {
				card.Foreign = max(0, card.Foreign-placement.MiB(use.UsedMiB))
				h.measured[engine] = max(h.measured[engine], use.UsedMiB)
				continue
			}
			strangers[use.UID] = cmp.Or(r.strangers[use.UID], time.Now())
			if time.Since(strangers[use.UID]) < passingTime {
				card.Passing += placement.MiB(use.UsedMiB)
			}
		}
		h.cards = append(h.cards, card)
	}
	r.strangers = strangers
	return h, nil
}

func tenantOf(object client.Object) placement.Tenant {
	labels, annotations := object.GetLabels(), object.GetAnnotations()
	declared, _ := strconv.Atoi(annotations[workload.AnnotationDeclared]) // The operator wrote it.
	return placement.Tenant{
		Engine: roster.Key(object.GetNamespace(), labels[workload.LabelEngineKind], labels[workload.LabelEngine]),
		Card:   annotations[workload.AnnotationCard],
		Holds:  placement.MiB(declared),
	}
}

// cardOf counts all use as foreign.
func cardOf(accelerator *v1.Accelerator, nodes []corev1.Node) placement.Card {
	status := accelerator.Status
	card := placement.Card{
		UUID: accelerator.Spec.UUID, Name: fmt.Sprint("gpu-", status.Index), Node: accelerator.Spec.Node,
		Capability: placement.ParseCapability(status.ComputeCapability),
		Memory:     placement.MiB(status.MemoryMiB), Foreign: placement.MiB(status.UsedMiB),
	}
	if budget := accelerator.Spec.BudgetMiB; budget != nil {
		card.Limit = new(placement.MiB(*budget))
	}
	switch i := slices.IndexFunc(nodes, func(node corev1.Node) bool { return node.Name == card.Node }); {
	case i < 0 || !nodeReady(&nodes[i]):
		card.Trouble = "is in a node that is not ready"
	case nodes[i].Spec.Unschedulable:
		card.Trouble = "is in a cordoned node"
	case !meta.IsStatusConditionTrue(status.Conditions, v1.ConditionReady):
		card.Trouble = "does not answer its driver"
	}
	return card
}

// writeAccelerators keeps the one condition of an Accelerator that is the operator's.
func (r *engineReconciler) writeAccelerators(ctx context.Context, h hardware, demands []placement.Engine) (err error) {
	for i, card := range h.cards {
		var (
			declared placement.MiB
			names    []string
		)
		for _, demand := range demands {
			if r.decisions[demand.Name].Card == card.UUID {
				declared += demand.Needs
				names = append(names, demand.Name[strings.LastIndex(demand.Name, "/")+1:])
			}
		}
		usable := yes("Usable", fmt.Sprintf("%s of %s MiB declared", declared, card.Budget()))
		if len(names) > 0 {
			usable.message += " by " + strings.Join(names, ", ")
		}
		if card.Trouble != "" {
			usable = no("Unusable", fmt.Sprintf("%s %s", card, card.Trouble))
		}
		// Until nodeagent has written, a write here would only make it try again.
		if before := &h.accelerators[i]; len(before.Status.Conditions) > 0 {
			after := before.DeepCopy()
			set(after, v1.ConditionUsable, usable)
			err = errors.Join(err, r.statuses.write(ctx, before, after))
		}
	}
	return err
}
