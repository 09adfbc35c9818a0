package workload

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	coreac "k8s.io/client-go/applyconfigurations/core/v1"
	metaac "k8s.io/client-go/applyconfigurations/meta/v1"
	netac "k8s.io/client-go/applyconfigurations/networking/v1"

	"nova.home.arpa/nova/api/adapterkit"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/adapter"
	"nova.home.arpa/nova/internal/pki"
)

const (
	// LabelAdapter names the DeviceAdapter of a pod.
	LabelAdapter = "nova.home.arpa/adapter"
	// annotationConfig replaces the pod when its settings change.
	annotationConfig = "nova.home.arpa/config"

	configDir, configFile = "/run/nova/config", "config.json"
	adapterMemoryMiB      = 256
)

// AdapterName is what an adapter's Deployment, Service and NetworkPolicy are called.
func AdapterName(declared *v1.DeviceAdapter) string { return Name(pki.Adapter) + "-" + declared.Name }

// Adapter builds the workload of an adapter that is Nova's own or has an image. Home alone may call
// it, and it may call only what its manifest names.
func (c Config) Adapter(declared *v1.DeviceAdapter) []runtime.ApplyConfiguration {
	name, namespace, labels := AdapterName(declared), declared.Namespace, Labels(pki.Adapter)
	labels[LabelAdapter] = declared.Name
	p := c.pod(string(pki.Adapter), "nova")
	program := declared.Spec.Program
	if mqtt := declared.Spec.MQTT; mqtt != nil {
		p.container.WithArgs("serve", "mqtt")
		program = &v1.AdapterProgram{Reaches: []v1.HostPort{mqtt.Broker}}
	} else {
		p.container.WithImage(program.Image)
		// The installer's credentials are for Nova's images.
		p.spec.ImagePullSecrets, p.container.ImagePullPolicy = nil, nil
	}
	p.env(adapterkit.EnvListen, fmt.Sprintf(":%d", grpcPort))
	p.env(adapterkit.EnvTLS, tlsDir)
	p.env(adapterkit.EnvConfig, configDir+"/"+configFile)
	p.env(adapterkit.EnvSecrets, secretsDir)
	p.port("grpc", grpcPort)
	p.container.WithReadinessProbe(coreac.Probe().WithTCPSocket(coreac.TCPSocketAction().WithPort(intstr.FromString("grpc"))).WithPeriodSeconds(2))
	p.request(20, 32)
	p.container.Resources.WithLimits(corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse("1"),
		corev1.ResourceMemory: *resource.NewQuantity(int64(cmp.Or(program.MemoryMiB, adapterMemoryMiB))<<20, resource.BinarySI),
	})
	// Its only writable folder is /tmp.
	p.spec.Volumes[0].EmptyDir.WithSizeLimit(resource.MustParse("256Mi"))
	p.leaveDeadNodeAfter(30)

	p.mountCertificate(name)
	refs := declared.Spec.SecretRefs()
	slices.SortFunc(refs, func(a, b v1.SecretKeyRef) int { return cmp.Compare(a.Path(), b.Path()) })
	p.mountSecrets(slices.Compact(refs))
	config := adapter.Config(declared.Spec)
	settings := coreac.Secret(name+"-config", namespace).WithLabels(labels).WithData(map[string][]byte{configFile: config})
	p.mount(configDir, coreac.Volume().WithName("config").WithSecret(coreac.SecretVolumeSource().WithSecretName(*settings.Name).WithDefaultMode(groupReadable)))
	deployment := p.deployment(name, namespace, labels, appsv1.RecreateDeploymentStrategyType)
	deployment.Spec.Template.WithAnnotations(map[string]string{annotationConfig: fmt.Sprintf("%x", sha256.Sum256(config))})

	network := netac.NetworkPolicy(name, namespace).WithLabels(labels).WithSpec(netac.NetworkPolicySpec().
		WithPodSelector(metaac.LabelSelector().WithMatchLabels(labels)).
		WithPolicyTypes(networkingv1.PolicyTypeIngress, networkingv1.PolicyTypeEgress).
		WithIngress(from(peers(pki.Home), grpcPort)).WithEgress(toDNS()))
	for _, address := range program.Reaches {
		network.Spec.WithEgress(to(string(address)))
	}
	return []runtime.ApplyConfiguration{network, settings, service(name, namespace, labels, "grpc", grpcPort), deployment}
}
