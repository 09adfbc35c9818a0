package workload

import (
	"fmt"
	"path"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	appsac "k8s.io/client-go/applyconfigurations/apps/v1"
	coreac "k8s.io/client-go/applyconfigurations/core/v1"
	metaac "k8s.io/client-go/applyconfigurations/meta/v1"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/pki"
)

// LabelPanel names the Panel that a kiosk's pod shows.
const LabelPanel = "nova.home.arpa/panel"

// DisplayContainer is the one in a kiosk's pod that drives the screen.
const DisplayContainer = "display"

const (
	// nodeProfiles keeps each browser's pairing and settings on its node, through upgrades.
	nodeProfiles = "/var/lib/nova/kiosks"
	profileDir   = "/profile"
	displayDir   = "/run/nova/display"
)

// KioskName is what a Panel's DaemonSet is called.
func KioskName(panel *v1.Panel) string { return Name(pki.Kiosk) + "-" + panel.Name }

// KioskLabels select a Panel's pod.
func KioskLabels(panel *v1.Panel) map[string]string {
	labels := Labels(pki.Kiosk)
	labels[LabelPanel] = panel.Name
	return labels
}

// Kiosk builds the DaemonSet for a Panel with a node. The browser is unprivileged, and reaches the
// screen only through the display container's Wayland socket.
func (c Config) Kiosk(panel *v1.Panel) *appsac.DaemonSetApplyConfiguration {
	node, name, labels := panel.Spec.Node, KioskName(panel), KioskLabels(panel)
	p := c.pod("kiosk", "kiosk", "kiosk", "--profile="+profileDir,
		"--url=http://"+address(Name(pki.Dashboard), panel.Namespace, httpPort),
		"--home="+address(Name(pki.Home), panel.Namespace, grpcPort))
	// A browser that is killed leaves its children for the first process to reap.
	p.container.WithCommand("tini", "--", "nova")
	// Chromium's own sandbox is made of namespaces, which the runtime's default filter forbids.
	p.container.SecurityContext.WithSeccompProfile(coreac.SeccompProfile().WithType(corev1.SeccompProfileTypeUnconfined))
	p.identify(name)
	p.request(100, 384)
	p.pin(node.Name)
	// The screen is on that node, whatever else the node is kept for.
	p.spec.WithTolerations(coreac.Toleration().WithOperator(corev1.TolerationOpExists))

	p.container.Resources.WithLimits(corev1.ResourceList{SoundResource: resource.MustParse("1")})
	if node.SoundCard != "" {
		p.env("ALSA_CARD", literal(node.SoundCard))
	}
	p.mount(displayDir, coreac.Volume().WithName("display").WithEmptyDir(coreac.EmptyDirVolumeSource().WithMedium(corev1.StorageMediumMemory)))
	p.env("WAYLAND_DISPLAY", path.Join(displayDir, "wayland-0"))
	p.env("XDG_SESSION_TYPE", "wayland")
	p.mount(profileDir, coreac.Volume().WithName("profile").WithHostPath(coreac.HostPathVolumeSource().
		WithPath(path.Join(nodeProfiles, panel.Namespace, panel.Name)).WithType(corev1.HostPathDirectoryOrCreate)))
	p.spec.WithVolumes(coreac.Volume().WithName("udev").
		WithHostPath(coreac.HostPathVolumeSource().WithPath("/run/udev").WithType(corev1.HostPathDirectory)))
	p.spec.WithInitContainers(c.profileOwner()).WithContainers(c.display())

	return appsac.DaemonSet(name, panel.Namespace).WithLabels(labels).WithSpec(appsac.DaemonSetSpec().
		WithRevisionHistoryLimit(1).
		WithSelector(metaac.LabelSelector().WithMatchLabels(labels)).
		WithTemplate(p.template(labels)))
}

// profileOwner hands the browser its directory, which the kubelet makes for root.
func (c Config) profileOwner() *coreac.ContainerApplyConfiguration {
	container := c.asRoot("profile", "chown", fmt.Sprintf("%d:%[1]d", nonRoot), profileDir).
		WithVolumeMounts(coreac.VolumeMount().WithName("profile").WithMountPath(profileDir))
	container.SecurityContext.WithAllowPrivilegeEscalation(false).WithReadOnlyRootFilesystem(true).
		WithCapabilities(coreac.Capabilities().WithDrop("ALL").WithAdd("CHOWN"))
	return container
}

// display is privileged, to open the node's graphics card, console and touch screen.
func (c Config) display() *coreac.ContainerApplyConfiguration {
	// The umask opens the socket to the pod's group. Cage ends with its one program, so that is an idle one.
	container := c.asRoot(DisplayContainer, "tini", "-g", "--", "sh", "-c", "umask 007 && exec seatd-launch -- cage -d -s -- sleep infinity").
		WithEnv(
			coreac.EnvVar().WithName("XDG_RUNTIME_DIR").WithValue(displayDir),
			// A screen that is only looked at has nothing to touch.
			coreac.EnvVar().WithName("WLR_LIBINPUT_NO_DEVICES").WithValue("1")).
		WithVolumeMounts(
			coreac.VolumeMount().WithName("display").WithMountPath(displayDir),
			coreac.VolumeMount().WithName("udev").WithMountPath("/run/udev").WithReadOnly(true))
	container.SecurityContext.WithPrivileged(true)
	return container
}

func (c Config) asRoot(name string, command ...string) *coreac.ContainerApplyConfiguration {
	return coreac.Container().WithName(name).WithImage(c.Image("kiosk")).WithImagePullPolicy(c.PullPolicy).WithCommand(command...).
		WithTerminationMessagePolicy(corev1.TerminationMessageFallbackToLogsOnError).
		WithSecurityContext(coreac.SecurityContext().WithRunAsNonRoot(false).WithRunAsUser(0))
}
