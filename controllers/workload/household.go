package workload

import (
	"cmp"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	appsac "k8s.io/client-go/applyconfigurations/apps/v1"
	coreac "k8s.io/client-go/applyconfigurations/core/v1"
	metaac "k8s.io/client-go/applyconfigurations/meta/v1"
	netac "k8s.io/client-go/applyconfigurations/networking/v1"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/pki"
)

const dataDir = "/data"

// Core lists the workloads that every household runs.
var Core = []pki.Role{pki.Home, pki.Turn, pki.Dashboard}

// Household is a Household, with what its other objects ask of the core workloads.
type Household struct {
	*v1.Household
	// External lists the engines that someone else runs.
	External []v1.ExternalEngine
	// Embedding is the engine that home calls, and empty when there is none.
	Embedding v1.EngineSource
	// Paired is whether any satellite dials in from outside the cluster.
	Paired      bool
	ToolServers []v1.ToolServerSpec
	// Dialled lists the satellites that turn calls.
	Dialled   []v1.SatelliteSpec
	Calendars []v1.CalendarSpec
	Channels  []v1.ChannelSpec
	// Monitors says that there is a Monitor.
	Monitors bool
	Webhooks []v1.WebhookSpec
}

func (h Household) hasESPHome() bool {
	return slices.ContainsFunc(h.Dialled, func(satellite v1.SatelliteSpec) bool { return satellite.ESPHome != nil })
}

// Household builds home, turn and dashboard, outside if it is needed, and the network between them.
func (c Config) Household(h Household) []runtime.ApplyConfiguration {
	ns := h.Namespace
	objects := append(c.policies(h),
		service(Name(pki.Home), ns, Labels(pki.Home), "grpc", grpcPort),
		service(Name(pki.Turn), ns, Labels(pki.Turn), "grpc", grpcPort),
		service(Name(pki.Dashboard), ns, Labels(pki.Dashboard), "http", httpPort),
		c.home(h).deployment(Name(pki.Home), ns, Labels(pki.Home), appsv1.RecreateDeploymentStrategyType),
		c.turn(h).deployment(Name(pki.Turn), ns, Labels(pki.Turn), appsv1.RecreateDeploymentStrategyType),
		c.dashboard(h),
	)
	if h.UsesOutside() {
		objects = append(objects, c.outside(h)...)
	}
	if h.BacksUp() {
		objects = append(objects, c.backup(h)...)
	}
	if h.Paired {
		lan := service(Name(pki.Turn)+"-lan", ns, Labels(pki.Turn), "grpc", grpcPort)
		lan.Spec.WithType(corev1.ServiceTypeLoadBalancer)
		objects = append(objects, lan)
	}
	if h.hasESPHome() {
		replies := service(Name(pki.Turn)+"-replies", ns, Labels(pki.Turn), "replies", replyPort)
		replies.Spec.WithType(corev1.ServiceTypeLoadBalancer)
		objects = append(objects, replies)
	}
	if server := h.Spec.WyomingServer; server != nil {
		// Turn admits callers by their address, which only a local policy keeps.
		wyoming := service(Name(pki.Turn)+"-wyoming", ns, Labels(pki.Turn), "wyoming", server.Port)
		wyoming.Spec.WithType(corev1.ServiceTypeLoadBalancer).WithExternalTrafficPolicy(corev1.ServiceExternalTrafficPolicyLocal)
		objects = append(objects, wyoming)
	}
	if wanted := h.Spec.Cluster.Ingress; wanted != nil && h.trustedTailscale() == nil {
		objects = append(objects, ingress(ns, *wanted))
	}
	return objects
}

func (c Config) core(h Household, role pki.Role, args ...string) pod {
	p := c.pod(string(role), "nova", append([]string{"serve", string(role)}, args...)...)
	p.identify(Name(role))
	c.Observability.pod(p)
	p.request(20, 64)
	p.leaveDeadNodeAfter(30)
	if node := h.Spec.Cluster.HomeNode; node != "" {
		p.pin(node)
	}
	if role != pki.Home {
		// None works without home, so beside it they add no host whose loss would matter.
		p.affinity().WithPodAffinity(coreac.PodAffinity().WithRequiredDuringSchedulingIgnoredDuringExecution(
			coreac.PodAffinityTerm().WithTopologyKey(corev1.LabelHostname).
				WithLabelSelector(metaac.LabelSelector().WithMatchLabels(Labels(pki.Home)))))
	}
	return p
}

func (c Config) home(h Household) pod {
	p := c.core(h, pki.Home, listen(grpcPort), "--data="+dataDir, "--resources="+c.ResourcesAddress)
	// It is told even when outside does not run, so that a first calendar does not restart it.
	p.container.WithArgs("--outside=" + address(Name(pki.Outside), h.Namespace, grpcPort))
	p.port("grpc", grpcPort)
	p.mount(dataDir, coreac.Volume().WithName("data").
		WithPersistentVolumeClaim(coreac.PersistentVolumeClaimVolumeSource().WithClaimName(ClaimName)))
	keys := append(h.withEmbeddingKey(*h.Spec.HomeAssistant.TokenSecretRef), h.Spec.NATS.SecretRefs()...)
	slices.SortFunc(keys, func(a, b v1.SecretKeyRef) int { return cmp.Compare(a.Path(), b.Path()) })
	p.secrets(slices.Compact(keys))
	return p
}

func (c Config) turn(h Household) pod {
	p := c.core(h, pki.Turn, listen(grpcPort), "--home="+address(Name(pki.Home), h.Namespace, grpcPort))
	p.port("grpc", grpcPort)
	var keys []v1.SecretKeyRef
	for _, engine := range h.External {
		// Turn sends a key to the engine's address, so Home Assistant's token is never one.
		if key := engine.APIKeySecretRef; key != nil && *key != *h.Spec.HomeAssistant.TokenSecretRef {
			keys = append(keys, *key)
		}
	}
	for _, satellite := range h.Dialled {
		if device := satellite.ESPHome; device != nil && device.EncryptionKeySecretRef != *h.Spec.HomeAssistant.TokenSecretRef {
			keys = append(keys, device.EncryptionKeySecretRef)
		}
	}
	if h.hasESPHome() {
		// k3s offers a LoadBalancer Service on every node's own address.
		p.container.WithEnv(coreac.EnvVar().WithName("NODE_ADDRESS").
			WithValueFrom(coreac.EnvVarSource().WithFieldRef(coreac.ObjectFieldSelector().WithFieldPath("status.hostIP"))))
		p.container.WithArgs(fmt.Sprintf("--reply-listen=:%d", replyPort), "--reply-host=$(NODE_ADDRESS)")
		p.port("replies", replyPort)
	}
	slices.SortFunc(keys, func(a, b v1.SecretKeyRef) int { return cmp.Compare(a.Path(), b.Path()) })
	p.secrets(slices.Compact(keys))
	return p
}

func (c Config) dashboard(h Household) *appsac.DeploymentApplyConfiguration {
	p := c.core(h, pki.Dashboard, listen(httpPort),
		"--home="+address(Name(pki.Home), h.Namespace, grpcPort), "--turn="+address(Name(pki.Turn), h.Namespace, grpcPort),
		"--camera="+address(Name(pki.Camera), h.Namespace, grpcPort))
	p.port("http", httpPort)
	if ingress := h.Spec.Cluster.Ingress; ingress != nil && ingress.Traefik != nil {
		p.container.WithArgs("--public-url=" + ingress.Traefik.URL())
	}
	deployment := p.deployment(Name(pki.Dashboard), h.Namespace, Labels(pki.Dashboard), appsv1.RollingUpdateDeploymentStrategyType)
	if tailscale := h.trustedTailscale(); tailscale != nil {
		c.besideTailscale(p, tailscale)
		deployment.Spec.Template.WithAnnotations(map[string]string{annotationServe: serveConfig})
		// Two pods cannot be one machine on the tailnet.
		deployment.Spec.Strategy.WithRollingUpdate(appsac.RollingUpdateDeployment().WithMaxSurge(intstr.FromInt32(0)).WithMaxUnavailable(intstr.FromInt32(1)))
	}
	return deployment
}

// Claim builds the database's volume. It has no owner, so nothing deletes it but a person.
func Claim(household *v1.Household) *corev1.PersistentVolumeClaim {
	storage := household.Spec.Cluster.Storage
	claim := &corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Name: ClaimName, Namespace: household.Namespace, Labels: Labels(pki.Home)},
		Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			Resources: corev1.VolumeResourceRequirements{
				Requests: corev1.ResourceList{corev1.ResourceStorage: *cmp.Or(storage.Size, new(resource.MustParse("2Gi")))},
			},
		},
	}
	if storage.ClassName != "" {
		claim.Spec.StorageClassName = &storage.ClassName
	}
	return claim
}

func ingress(namespace string, wanted v1.Ingress) *netac.IngressApplyConfiguration {
	backend := netac.IngressBackend().WithService(
		netac.IngressServiceBackend().WithName(Name(pki.Dashboard)).WithPort(netac.ServiceBackendPort().WithNumber(httpPort)))
	object := netac.Ingress(Name(pki.Dashboard), namespace).WithLabels(Labels(pki.Dashboard))
	if wanted.Tailscale != nil {
		return object.WithSpec(netac.IngressSpec().WithIngressClassName("tailscale").
			WithDefaultBackend(backend).
			WithTLS(netac.IngressTLS().WithHosts(wanted.Tailscale.Hostname)))
	}
	tls := netac.IngressTLS().WithHosts(wanted.Traefik.Host)
	if secret := wanted.Traefik.TLSSecretName; secret != "" {
		tls.WithSecretName(secret)
	}
	return object.
		WithAnnotations(map[string]string{
			"traefik.ingress.kubernetes.io/router.entrypoints": "websecure",
			"traefik.ingress.kubernetes.io/router.tls":         "true",
		}).
		WithSpec(netac.IngressSpec().WithIngressClassName("traefik").WithTLS(tls).
			WithRules(netac.IngressRule().WithHost(wanted.Traefik.Host).WithHTTP(netac.HTTPIngressRuleValue().
				WithPaths(netac.HTTPIngressPath().WithPath(cmp.Or(wanted.Traefik.Path, "/")).WithPathType("Prefix").WithBackend(backend)))))
}

// Certificate builds the Secret that holds a workload's certificate.
func Certificate(workload, namespace string, bundle pki.Bundle) *coreac.SecretApplyConfiguration {
	return coreac.Secret(CertificateName(workload), namespace).WithType(corev1.SecretTypeTLS).WithData(bundle.Files())
}
