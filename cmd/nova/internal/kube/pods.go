package kube

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"nova.home.arpa/nova/internal/pki"
)

type pod struct {
	Metadata struct{ Name, Namespace, DeletionTimestamp string }
	Spec     struct{ Containers []struct{ Args []string } }
	Status   struct {
		ContainerStatuses []struct{ State struct{ Running *struct{} } }
	}
}

// findPod takes a pod that runs but is not ready, since that one can say what it lacks.
func (h *Household) findPod(ctx context.Context, role pki.Role) (pod, error) {
	namespace := h.Namespace
	if role == pki.Operator {
		// A pod of home names the operator even if it cannot start.
		homes, err := h.listPods(ctx, namespace, pki.Home)
		if err != nil {
			return pod{}, err
		}
		if len(homes) == 0 {
			return pod{}, notRunning(pki.Home, namespace)
		}
		namespace = homes[0].operatorNamespace()
	}
	pods, err := h.listPods(ctx, namespace, role)
	if err != nil {
		return pod{}, err
	}
	for _, p := range pods {
		if containers := p.Status.ContainerStatuses; p.Metadata.DeletionTimestamp == "" && len(containers) > 0 && containers[0].State.Running != nil {
			return p, nil
		}
	}
	return pod{}, notRunning(role, namespace)
}

func notRunning(role pki.Role, namespace string) error {
	return fmt.Errorf("no pod of %s is running; see kubectl --namespace %s get nova,pods", role, namespace)
}

func (h *Household) listPods(ctx context.Context, namespace string, role pki.Role) ([]pod, error) {
	address := h.core(namespace, "pods")
	address.RawQuery = url.Values{"labelSelector": {"app.kubernetes.io/name=nova,app.kubernetes.io/component=" + string(role)}}.Encode()
	var pods struct{ Items []pod }
	if err := h.get(ctx, address, &pods); err != nil {
		return nil, fmt.Errorf("find the pod of %s: %w", role, err)
	}
	return pods.Items, nil
}

// operatorNamespace comes from the address that home dials, SERVICE.NAMESPACE.svc:PORT, so that
// finding the operator takes no right to list every namespace's pods.
func (p pod) operatorNamespace() string {
	for _, container := range p.Spec.Containers {
		for _, argument := range container.Args {
			if labels := strings.Split(argument, "."); strings.HasPrefix(argument, "--resources=") && len(labels) > 2 {
				return labels[1]
			}
		}
	}
	return p.Metadata.Namespace
}
