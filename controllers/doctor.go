package controllers

import (
	"cmp"
	"context"
	"errors"
	"net"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	nodev1 "k8s.io/api/node/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/roster"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/doctor"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

// examine checks what only the cluster shows of the caller's household. It writes nothing.
func (o *operator) examine(ctx context.Context) []*doctor.Check {
	namespace := rpc.Caller(ctx).Household
	household, engines, err := o.rosters.Read(ctx, namespace)
	if err != nil || household == nil || namespace == "" {
		return []*doctor.Check{doctor.Manifests.Whole().Failed("The operator finds no Household in %q.", namespace).Remedy("Apply one, in a namespace that it watches.")}
	}
	checks := slices.Concat(o.examinePods(ctx, household), o.examineCertificates(ctx, namespace), []*doctor.Check{o.examineIngress(ctx, household)})
	if stored := meta.FindStatusCondition(household.Status.Conditions, v1.ConditionStored); meta.IsStatusConditionFalse(household.Status.Conditions, v1.ConditionStored) {
		checks = append(checks, doctor.Storage.Of(workload.ClaimName).Warning("It is not as the Household asks: %s.", stored.Message).
			Remedy("See kubectl -n %s describe pvc %s.", namespace, workload.ClaimName))
	}
	if !slices.ContainsFunc(engines, func(e roster.Engine) bool { return e.Hosted != nil && e.Hosted.Accelerator != nil && !e.Resting }) {
		const why = "No engine asks for a GPU."
		return append(checks, doctor.Driver.Whole().Unused(why), doctor.RuntimeClass.Whole().Unused(why))
	}
	return append(append(checks, o.examineCards(ctx)...), o.examineRuntimeClass(ctx))
}

func (o *operator) examinePods(ctx context.Context, household *v1.Household) (checks []*doctor.Check) {
	about, namespace := doctor.Workloads.Of("pods"), household.Namespace
	look := "If that lasts, see kubectl -n " + namespace + " get nova,pods -o wide."
	var deployments appsv1.DeploymentList
	if err := o.List(ctx, &deployments, client.InNamespace(namespace)); err != nil {
		return []*doctor.Check{about.Unchecked("They cannot be listed (%v).", err)}
	}
	slices.SortFunc(deployments.Items, func(a, b appsv1.Deployment) int { return cmp.Compare(a.Name, b.Name) })
	for _, deployment := range deployments.Items {
		if rollout, _ := o.deploymentRollout(ctx, namespace, deployment.Name, nil); !rollout.isTrue() {
			checks = append(checks, doctor.Workloads.Of(deployment.Name).Failed("It does not run as asked: %s.", rollout.message).Remedy("%s", look))
		}
	}
	if len(checks) > 0 {
		return checks
	}
	// This covers a Deployment that could not be made.
	if running := meta.FindStatusCondition(household.Status.Conditions, v1.ConditionRunning); running == nil {
		return []*doctor.Check{about.Failed("The operator has not started them yet.").Remedy("%s", look)}
	} else if !meta.IsStatusConditionTrue(household.Status.Conditions, v1.ConditionRunning) {
		return []*doctor.Check{about.Failed("They do not run as asked: %s.", running.Message).Remedy("%s", look)}
	}
	return []*doctor.Check{about.Passed("All %d Deployments are rolled out and ready.", len(deployments.Items))}
}

func (o *operator) examineCertificates(ctx context.Context, namespace string) []*doctor.Check {
	var secrets corev1.SecretList
	if err := o.List(ctx, &secrets, client.InNamespace(namespace)); err != nil {
		return []*doctor.Check{doctor.Certificates.Whole().Unchecked("They cannot be listed (%v).", err)}
	}
	bundles := map[string]pki.Bundle{}
	for _, secret := range secrets.Items {
		if secret.Type == corev1.SecretTypeTLS {
			bundles[secret.Name] = pki.BundleOf(secret.Data)
		}
	}
	return doctor.CheckCertificates(bundles, o.options.Clock.Now(), "The operator issues anew a Secret that is due or deleted; its log says why it has not.")
}

func (o *operator) examineCards(ctx context.Context) (checks []*doctor.Check) {
	var accelerators v1.AcceleratorList
	var nodes corev1.NodeList
	if err := errors.Join(o.List(ctx, &accelerators), o.List(ctx, &nodes)); err != nil {
		return []*doctor.Check{doctor.Driver.Whole().Unchecked("The cards cannot be listed (%v).", err)}
	}
	slices.SortFunc(accelerators.Items, func(a, b v1.Accelerator) int { return cmp.Compare(a.Name, b.Name) })
	usable := false
	for _, accelerator := range accelerators.Items {
		card := cardOf(&accelerator, nodes.Items)
		if about := doctor.Driver.Of(card.String()); card.Trouble != "" {
			checks = append(checks, about.Warning("It %s.", card.Trouble).Remedy("Check that node, and nvidia-smi on it. If the card is gone for good, delete the Accelerator %s.", accelerator.Name))
		} else {
			usable, checks = true, append(checks, about.Passed("Driver %s lists the %s.", accelerator.Status.DriverVersion, accelerator.Status.Product))
		}
	}
	if !usable {
		checks = append(checks, doctor.Driver.Whole().Failed("An engine asks for a GPU, and no node has a card that answers.").
			Remedy("%s The node agent must run there; its log says what it finds.", doctor.InstallDriver))
	}
	return checks
}

func (o *operator) examineRuntimeClass(ctx context.Context) *doctor.Check {
	about, name := doctor.RuntimeClass.Whole(), o.options.Workloads.RuntimeClass
	if name == "" {
		return about.Unused("The chart names none, so pods on a GPU use their node's default runtime.")
	}
	var class nodev1.RuntimeClass
	switch err := o.manager.GetAPIReader().Get(ctx, client.ObjectKey{Name: name}, &class); {
	case apierrors.IsNotFound(err):
		return about.Failed("There is no RuntimeClass %q, so no pod can start on a GPU.", name).
			Remedy("Install nvidia-container-toolkit and restart k3s, which makes it; or name yours in the chart's engines.runtimeClass.")
	case err != nil:
		return about.Unchecked("The Kubernetes API does not say (%v).", err)
	default:
		return about.Passed("The RuntimeClass %q exists, with the handler %q.", name, class.Handler)
	}
}

func (o *operator) examineIngress(ctx context.Context, household *v1.Household) *doctor.Check {
	about, wanted := doctor.Ingress.Whole(), household.Spec.Cluster.Ingress
	if wanted == nil {
		return about.Unused("The Household has no spec.cluster.ingress, so only kubectl port-forward reaches the page.")
	}
	const offTailnet = "The page is on your tailnet, which the operator cannot reach."
	if wanted.Tailscale != nil && wanted.Tailscale.Identity != nil {
		return about.Unchecked(offTailnet)
	}
	controller := "Traefik"
	if wanted.Tailscale != nil {
		controller = "Tailscale's operator"
	}
	name := workload.Name(pki.Dashboard)
	mend := "Check that " + controller + " runs, and see kubectl -n " + household.Namespace + " describe ingress " + name + "."
	var ingress networkingv1.Ingress
	if err := o.Get(ctx, client.ObjectKey{Namespace: household.Namespace, Name: name}, &ingress); err != nil || len(ingress.Status.LoadBalancer.Ingress) == 0 {
		return about.Failed("No ingress controller has taken up the page.").Remedy("%s", mend)
	}
	if wanted.Tailscale != nil {
		return about.Unchecked(offTailnet)
	}
	// The cluster's DNS need not know the house's names. Any one node may be off.
	var check *doctor.Check
	for _, served := range ingress.Status.LoadBalancer.Ingress[:min(2, len(ingress.Status.LoadBalancer.Ingress))] {
		page := doctor.Page{URL: wanted.Traefik.URL(), Via: net.JoinHostPort(cmp.Or(served.IP, served.Hostname), "443"), Mend: mend}
		if check = page.Check(ctx, about); !doctor.Fails(check) {
			break
		}
	}
	return check
}
