package workload

import (
	"cmp"
	"net"
	"net/url"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	coreac "k8s.io/client-go/applyconfigurations/core/v1"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/pki"
)

// FootageClaimName names the volume that holds a household's recordings.
const FootageClaimName = "nova-footage"

// footageSlack covers the file system's own needs, and the space that the workload leaves free.
const footageSlack = 1 << 30

// Cameras builds the workload for those Cameras that need FFmpeg. It may call home and their
// addresses, and nothing else.
func (c Config) Cameras(household *v1.Household, cameras []v1.Camera) []runtime.ApplyConfiguration {
	h, name, labels := Household{Household: household}, Name(pki.Camera), Labels(pki.Camera)
	p := c.pod(string(pki.Camera), "camera", "serve", string(pki.Camera), listen(grpcPort),
		"--data="+dataDir, "--home="+address(Name(pki.Home), h.Namespace, grpcPort))
	p.identify(name)
	p.port("grpc", grpcPort)
	p.request(100, 256)
	p.leaveDeadNodeAfter(30)
	if FootageClaim(household, cameras) != nil {
		p.mount(dataDir, coreac.Volume().WithName("footage").
			WithPersistentVolumeClaim(coreac.PersistentVolumeClaimVolumeSource().WithClaimName(FootageClaimName)))
	}
	if slices.ContainsFunc(cameras, func(camera v1.Camera) bool { return camera.Spec.Encoding == v1.EncodingNVENC }) {
		p.spec.WithRuntimeClassName(c.RuntimeClass).
			WithTolerations(coreac.Toleration().WithKey("nvidia.com/gpu").WithOperator(corev1.TolerationOpExists))
		p.env("NVIDIA_VISIBLE_DEVICES", "all")
		p.env("NVIDIA_DRIVER_CAPABILITIES", "compute,video")
	}
	if node := household.Spec.Cluster.HomeNode; node != "" {
		p.pin(node)
	}

	network := policy(h, pki.Camera)
	network.Spec.WithIngress(from(peers(pki.Dashboard), grpcPort))
	confine(network, pki.Home)
	var passwords []v1.SecretKeyRef
	for _, camera := range cameras {
		rtsp := camera.Spec.RTSP
		if rtsp == nil {
			continue
		}
		if stream, err := url.Parse(rtsp.URL); err == nil {
			network.Spec.WithEgress(to(net.JoinHostPort(stream.Hostname(), cmp.Or(stream.Port(), rtspPorts[stream.Scheme]))))
		}
		if password := rtsp.PasswordSecretRef; password != nil && *password != *household.Spec.HomeAssistant.TokenSecretRef {
			passwords = append(passwords, *password)
		}
	}
	slices.SortFunc(passwords, func(a, b v1.SecretKeyRef) int { return cmp.Compare(a.Path(), b.Path()) })
	p.secrets(slices.Compact(passwords))
	c.Observability.pod(p)
	c.Observability.open(network)
	return []runtime.ApplyConfiguration{
		network, service(name, h.Namespace, labels, "grpc", grpcPort), p.deployment(name, h.Namespace, labels, appsv1.RecreateDeploymentStrategyType),
	}
}

var rtspPorts = map[string]string{"rtsp": "554", "rtsps": "322"}

// FootageClaim builds a volume that holds every cap, or nothing when no camera records. Those that
// do own it, so that footage does not outlast the last of them.
func FootageClaim(household *v1.Household, cameras []v1.Camera) *corev1.PersistentVolumeClaim {
	claim, bytes := Claim(household), int64(0)
	claim.Name, claim.Labels = FootageClaimName, Labels(pki.Camera)
	for _, camera := range cameras {
		if recording := camera.Spec.Recording; recording != nil {
			bytes += recording.Bytes()
			claim.OwnerReferences = append(claim.OwnerReferences,
				metav1.OwnerReference{APIVersion: v1.GroupVersion.String(), Kind: v1.KindCamera, Name: camera.Name, UID: camera.UID})
		}
	}
	if bytes == 0 {
		return nil
	}
	const gibibyte = 1 << 30
	claim.Spec.Resources.Requests[corev1.ResourceStorage] = *resource.NewQuantity((bytes+footageSlack+gibibyte-1)/gibibyte*gibibyte, resource.BinarySI)
	return claim
}
