package workload

import (
	"cmp"
	"path"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	appsac "k8s.io/client-go/applyconfigurations/apps/v1"
	coreac "k8s.io/client-go/applyconfigurations/core/v1"
	metaac "k8s.io/client-go/applyconfigurations/meta/v1"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/pki"
)

// What nodeagent's device plugins offer: the sound cards, and the same without their capture devices.
const (
	SoundResource    corev1.ResourceName = "nova.home.arpa/sound"
	PlaybackResource corev1.ResourceName = "nova.home.arpa/playback"
)

const pulseDir = "/run/nova/pulse"

// SatelliteName is what a satellite's DaemonSet is called.
func SatelliteName(satellite *v1.Satellite) string { return Name(pki.Satellite) + "-" + satellite.Name }

// SatelliteLabels select a satellite's pod.
func SatelliteLabels(satellite *v1.Satellite) map[string]string {
	labels := Labels(pki.Satellite)
	labels[LabelSatellite] = satellite.Name
	return labels
}

// Satellite builds the DaemonSet for a satellite of type node.
func (c Config) Satellite(satellite *v1.Satellite) *appsac.DaemonSetApplyConfiguration {
	node, name, labels := satellite.Spec.Node, SatelliteName(satellite), SatelliteLabels(satellite)
	p := c.pod("satellite", "satellite", "--turn="+address(Name(pki.Turn), satellite.Namespace, grpcPort))
	p.identify(name)
	p.request(20, 32)
	p.pin(node.Name)
	// The microphone is on that node, whatever else the node is kept for.
	p.spec.WithTolerations(coreac.Toleration().WithOperator(corev1.TolerationOpExists))
	if pulse := node.Pulse; pulse != nil {
		p.sound("pulse", pulse.Input, pulse.Output)
		p.spec.SecurityContext.WithRunAsUser(int64(pulse.UserID))
		// A restarted server replaces its socket, so the directory is mounted. It must exist: one
		// made by the kubelet would belong to root, and keep the server from starting.
		p.mount(pulseDir, coreac.Volume().WithName("pulse").
			WithHostPath(coreac.HostPathVolumeSource().WithPath(path.Dir(pulse.Socket)).WithType(corev1.HostPathDirectory)))
		p.container.VolumeMounts[len(p.container.VolumeMounts)-1].WithReadOnly(true)
		p.env("PULSE_SERVER", "unix:"+path.Join(pulseDir, path.Base(pulse.Socket)))
	} else {
		alsa := cmp.Or(node.ALSA, &v1.ALSA{})
		p.sound("alsa", alsa.Input, alsa.Output)
		lent := SoundResource
		if node.WithholdMicrophone {
			lent = PlaybackResource
			p.container.WithArgs("--no-microphone")
		}
		p.container.Resources.WithLimits(corev1.ResourceList{lent: resource.MustParse("1")})
	}
	return appsac.DaemonSet(name, satellite.Namespace).WithLabels(labels).WithSpec(appsac.DaemonSetSpec().
		WithRevisionHistoryLimit(1).
		WithSelector(metaac.LabelSelector().WithMatchLabels(labels)).
		WithTemplate(p.template(labels)))
}

func (p pod) sound(backend, input, output string) {
	p.container.WithArgs("--backend=" + backend)
	if input != "" {
		p.container.WithArgs("--input=" + literal(input))
	}
	if output != "" {
		p.container.WithArgs("--output=" + literal(output))
	}
}
