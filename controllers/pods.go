package controllers

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"nova.home.arpa/nova/controllers/children"
)

// rollout is how one workload is doing.
type rollout struct {
	state
	// pods are those that are not terminating.
	pods []corev1.Pod
}

func starting(name string) state { return no(reasonStarting, name+" is starting") }

func (o *operator) deploymentRollout(ctx context.Context, namespace, name string, applied children.Generations) (rollout, error) {
	var deployment appsv1.Deployment
	if err := o.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, &deployment); err != nil {
		return rollout{state: starting(name)}, client.IgnoreNotFound(err)
	}
	status := deployment.Status
	done := status.ObservedGeneration >= max(deployment.Generation, applied.Of("Deployment", name)) &&
		status.AvailableReplicas > 0 && status.UpdatedReplicas == status.Replicas
	r, err := o.podRollout(ctx, namespace, name, deployment.Spec.Selector.MatchLabels, done)
	for _, condition := range status.Conditions {
		if !done && condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue {
			r.state = no("PodRefused", name+": "+condition.Message)
		}
	}
	return r, err
}

func (o *operator) podRollout(ctx context.Context, namespace, name string, labels map[string]string, done bool) (rollout, error) {
	var list corev1.PodList
	if err := o.List(ctx, &list, client.InNamespace(namespace), client.MatchingLabels(labels)); err != nil {
		return rollout{state: starting(name)}, fmt.Errorf("list the pods of %s: %w", name, err)
	}
	pods := slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil || finished(&pod) })
	slices.SortFunc(pods, func(a, b corev1.Pod) int { return b.CreationTimestamp.Compare(a.CreationTimestamp.Time) })
	if done {
		return rollout{yes("Running", ""), pods}, nil
	}
	for _, pod := range pods {
		if trouble := podTrouble(&pod); trouble.isFalse() {
			return rollout{trouble, pods}, nil
		}
	}
	if len(pods) > 0 && pods[0].Status.Phase == corev1.PodPending && pods[0].Spec.NodeName != "" {
		// A volume or a runtime that the node lacks shows only in the pod's Events.
		return rollout{no(reasonStarting, fmt.Sprintf("%s is starting (if that lasts, see kubectl describe pod -n %s %s)", name, namespace, pods[0].Name)), pods}, nil
	}
	return rollout{starting(name), pods}, nil
}

func finished(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded
}

// podTrouble explains a pod that will not come up by waiting. It is the zero state for any other.
func podTrouble(pod *corev1.Pod) state {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Reason == corev1.PodReasonUnschedulable {
			return no("Unschedulable", fmt.Sprintf("no node takes %s: %s", pod.Name, condition.Message))
		}
	}
	for _, container := range pod.Status.ContainerStatuses {
		waiting, ended := container.State.Waiting, container.LastTerminationState.Terminated
		switch {
		case container.Ready:
		case waiting != nil && slices.Contains([]string{"ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName"}, waiting.Reason):
			return no("ImageMissing", fmt.Sprintf("node %s cannot get the image %s: import it there, or set the chart's image.registry",
				pod.Spec.NodeName, pod.Spec.Containers[0].Image))
		case ended != nil && container.RestartCount > 1 && ended.Reason != "Unknown":
			lines := strings.Split(strings.TrimSpace(ended.Message), "\n")
			return no("Crashing", fmt.Sprintf("%s ended with status %d (%s): see kubectl logs --previous -n %s %s",
				pod.Name, ended.ExitCode, cmp.Or(lines[len(lines)-1], ended.Reason), pod.Namespace, pod.Name))
		}
	}
	return state{}
}

// worst is the first trouble, else the first start under way, else success.
func worst(states ...state) state {
	if i := slices.IndexFunc(states, func(s state) bool { return s.isFalse() && s.reason != reasonStarting }); i >= 0 {
		return states[i]
	}
	if i := slices.IndexFunc(states, state.isFalse); i >= 0 {
		return states[i]
	}
	return yes("Running", "")
}

// applyTrouble is the zero state without an error.
func applyTrouble(err error) state {
	if err == nil {
		return state{}
	}
	return no("ApplyFailed", err.Error())
}

// readiness joins what the cluster shows with home's verdict. A program that reports its own
// trouble knows more than that its pod is not ready.
func readiness(running, verdict state) state {
	if running.isTrue() || running.reason == reasonStarting && verdict.isFalse() {
		return verdict
	}
	return running
}

func nodeReady(node *corev1.Node) bool {
	return slices.ContainsFunc(node.Status.Conditions, func(condition corev1.NodeCondition) bool {
		return condition.Type == corev1.NodeReady && condition.Status == corev1.ConditionTrue
	})
}
