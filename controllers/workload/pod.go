package workload

import (
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	appsac "k8s.io/client-go/applyconfigurations/apps/v1"
	coreac "k8s.io/client-go/applyconfigurations/core/v1"
	metaac "k8s.io/client-go/applyconfigurations/meta/v1"

	v1 "nova.home.arpa/nova/api/v1"
)

const (
	// nonRoot is the user and group of every pod. The chart gives it the model cache.
	nonRoot    = 65532
	tlsDir     = "/run/nova/tls"
	secretsDir = "/run/nova/secrets"
	// groupReadable lets the pod's fsGroup read a Secret's files.
	groupReadable = 0o440
)

// pod is a locked-down pod with one container.
type pod struct {
	spec      *coreac.PodSpecApplyConfiguration
	container *coreac.ContainerApplyConfiguration
	logArgs   []string
}

func (c Config) pod(name, image string, args ...string) pod {
	spec := coreac.PodSpec().
		WithAutomountServiceAccountToken(false).
		WithEnableServiceLinks(false).
		WithTerminationGracePeriodSeconds(15).
		WithSecurityContext(coreac.PodSecurityContext().
			WithRunAsNonRoot(true).WithRunAsUser(nonRoot).WithRunAsGroup(nonRoot).
			WithFSGroup(nonRoot).WithFSGroupChangePolicy(corev1.FSGroupChangeOnRootMismatch).
			WithSeccompProfile(coreac.SeccompProfile().WithType(corev1.SeccompProfileTypeRuntimeDefault))).
		WithContainers(coreac.Container().
			WithName(name).WithImage(c.Image(image)).WithImagePullPolicy(c.PullPolicy).WithArgs(args...).
			WithTerminationMessagePolicy(corev1.TerminationMessageFallbackToLogsOnError).
			WithSecurityContext(coreac.SecurityContext().
				WithAllowPrivilegeEscalation(false).WithReadOnlyRootFilesystem(true).
				WithCapabilities(coreac.Capabilities().WithDrop("ALL"))))
	for _, secret := range c.PullSecrets {
		spec.WithImagePullSecrets(coreac.LocalObjectReference().WithName(secret))
	}
	p := pod{spec: spec, container: &spec.Containers[0], logArgs: c.Observability.LogArgs}
	p.mount("/tmp", coreac.Volume().WithName("tmp").WithEmptyDir(coreac.EmptyDirVolumeSource()))
	p.env("HOME", "/tmp")
	return p
}

func (p pod) mount(path string, volume *coreac.VolumeApplyConfiguration) {
	p.spec.WithVolumes(volume)
	p.container.WithVolumeMounts(coreac.VolumeMount().WithName(*volume.Name).WithMountPath(path))
}

func (p pod) env(name, value string) {
	p.container.WithEnv(coreac.EnvVar().WithName(name).WithValue(value))
}

func (p pod) port(name string, number int32) {
	p.container.WithPorts(coreac.ContainerPort().WithName(name).WithContainerPort(number).WithProtocol(corev1.ProtocolTCP))
}

func (p pod) request(milliCPU, memoryMiB int64) {
	p.container.WithResources(coreac.ResourceRequirements().WithRequests(corev1.ResourceList{
		corev1.ResourceCPU:    *resource.NewMilliQuantity(milliCPU, resource.DecimalSI),
		corev1.ResourceMemory: *resource.NewQuantity(memoryMiB<<20, resource.BinarySI),
	}))
}

// identify adds what all of Nova's own programs take: a certificate, and a port for probes.
func (p pod) identify(workload string) {
	p.container.WithArgs("--tls-dir="+tlsDir, fmt.Sprintf("--health-listen=:%d", healthPort)).WithArgs(p.logArgs...)
	p.mountCertificate(workload)
	p.port("health", healthPort)
	p.container.
		WithReadinessProbe(probe("health", "/readyz", 2, 3)).
		WithLivenessProbe(probe("health", "/healthz", 20, 6))
}

func (p pod) mountCertificate(workload string) {
	p.mount(tlsDir, coreac.Volume().WithName("tls").
		WithSecret(coreac.SecretVolumeSource().WithSecretName(CertificateName(workload)).WithDefaultMode(groupReadable)))
}

func probe(port, path string, periodSeconds, failures int32) *coreac.ProbeApplyConfiguration {
	return coreac.Probe().
		WithHTTPGet(coreac.HTTPGetAction().WithPort(intstr.FromString(port)).WithPath(path)).
		WithPeriodSeconds(periodSeconds).WithTimeoutSeconds(5).WithFailureThreshold(failures)
}

// secrets gives one of Nova's own programs these keys.
func (p pod) secrets(refs []v1.SecretKeyRef) {
	p.container.WithArgs("--secrets=" + secretsDir)
	p.mountSecrets(refs)
}

// mountSecrets mounts these keys and no others, as NAME/KEY. Each is optional, so that the program
// starts without one and can say that it is missing.
func (p pod) mountSecrets(refs []v1.SecretKeyRef) {
	projected := coreac.ProjectedVolumeSource().WithDefaultMode(groupReadable)
	for _, ref := range refs {
		projected.WithSources(coreac.VolumeProjection().WithSecret(coreac.SecretProjection().
			WithName(ref.Name).WithOptional(true).
			WithItems(coreac.KeyToPath().WithKey(ref.Key).WithPath(ref.Path()))))
	}
	if len(refs) > 0 {
		p.mount(secretsDir, coreac.Volume().WithName("secrets").WithProjected(projected))
	}
}

// leaveDeadNodeAfter replaces the five minutes that Kubernetes waits by default.
func (p pod) leaveDeadNodeAfter(seconds int64) {
	for _, taint := range []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable} {
		p.spec.WithTolerations(coreac.Toleration().WithKey(taint).WithOperator(corev1.TolerationOpExists).
			WithEffect(corev1.TaintEffectNoExecute).WithTolerationSeconds(seconds))
	}
}

func (p pod) affinity() *coreac.AffinityApplyConfiguration {
	if p.spec.Affinity == nil {
		p.spec.WithAffinity(coreac.Affinity())
	}
	return p.spec.Affinity
}

// byNodeName matches the Node's name, from which its hostname label can differ.
func byNodeName(operator corev1.NodeSelectorOperator, node string) *coreac.NodeSelectorTermApplyConfiguration {
	return coreac.NodeSelectorTerm().WithMatchFields(
		coreac.NodeSelectorRequirement().WithKey(metav1.ObjectNameField).WithOperator(operator).WithValues(node))
}

func (p pod) pin(node string) {
	p.affinity().WithNodeAffinity(coreac.NodeAffinity().WithRequiredDuringSchedulingIgnoredDuringExecution(
		coreac.NodeSelector().WithNodeSelectorTerms(byNodeName(corev1.NodeSelectorOpIn, node))))
}

func (p pod) template(labels map[string]string) *coreac.PodTemplateSpecApplyConfiguration {
	return coreac.PodTemplateSpec().WithLabels(labels).WithSpec(p.spec)
}

func (p pod) deployment(name, namespace string, labels map[string]string, strategy appsv1.DeploymentStrategyType) *appsac.DeploymentApplyConfiguration {
	return appsac.Deployment(name, namespace).WithLabels(labels).WithSpec(appsac.DeploymentSpec().
		WithReplicas(1).
		WithRevisionHistoryLimit(1).
		WithStrategy(appsac.DeploymentStrategy().WithType(strategy)).
		WithSelector(metaac.LabelSelector().WithMatchLabels(labels)).
		WithTemplate(p.template(labels)))
}

func service(name, namespace string, labels map[string]string, portName string, port int32) *coreac.ServiceApplyConfiguration {
	return coreac.Service(name, namespace).WithLabels(labels).WithSpec(coreac.ServiceSpec().
		WithSelector(labels).
		WithPorts(coreac.ServicePort().WithName(portName).WithPort(port).WithProtocol(corev1.ProtocolTCP).WithTargetPort(intstr.FromInt32(port))))
}

// literal keeps Kubernetes from expanding $(NAME) in someone's text.
func literal(text string) string { return strings.ReplaceAll(text, "$", "$$") }
