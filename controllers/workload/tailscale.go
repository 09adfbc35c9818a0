package workload

import (
	"cmp"

	coreac "k8s.io/client-go/applyconfigurations/core/v1"

	v1 "nova.home.arpa/nova/api/v1"
)

const (
	tailscaleImage = "ghcr.io/tailscale/tailscale:v1.94.1"
	// tailscaleListen is not on 127.0.0.1, to whose ports Tailscale in userspace lets its peers through.
	tailscaleListen = "127.0.0.2:8481"
	// annotationServe carries Tailscale's serve configuration, which the pod reads as a file.
	annotationServe = "nova.home.arpa/tailscale-serve"
	serveConfig     = `{"TCP":{"443":{"HTTPS":true}},"Web":{"${TS_CERT_DOMAIN}:443":{"Handlers":{"/":{"Proxy":"http://` + tailscaleListen + `"}}}}}`
)

// trustedTailscale is the ingress whose identity headers count, or nil.
func (h Household) trustedTailscale() *v1.TailscaleIngress {
	if ingress := h.Spec.Cluster.Ingress; ingress != nil && ingress.Tailscale != nil && ingress.Tailscale.Identity != nil {
		return ingress.Tailscale
	}
	return nil
}

// besideTailscale runs the proxy in the dashboard's pod. Only then can it alone reach the port,
// whether or not the cluster enforces NetworkPolicies.
func (c Config) besideTailscale(p pod, wanted *v1.TailscaleIngress) {
	p.container.WithArgs("--tailscale-listen=" + tailscaleListen)
	env := func(name, value string) *coreac.EnvVarApplyConfiguration {
		return coreac.EnvVar().WithName(name).WithValue(value)
	}
	key := wanted.Identity.AuthKeySecretRef
	p.spec.WithVolumes(
		coreac.Volume().WithName("data").WithPersistentVolumeClaim(coreac.PersistentVolumeClaimVolumeSource().WithClaimName(ClaimName)),
		coreac.Volume().WithName("serve").WithDownwardAPI(coreac.DownwardAPIVolumeSource().WithItems(coreac.DownwardAPIVolumeFile().
			WithPath("serve.json").WithFieldRef(coreac.ObjectFieldSelector().WithFieldPath("metadata.annotations['"+annotationServe+"']")))),
	).WithContainers(coreac.Container().
		WithName("tailscale").WithImage(cmp.Or(c.Images["tailscale"], tailscaleImage)).WithSecurityContext(p.container.SecurityContext).
		WithEnv(
			env("TS_HOSTNAME", wanted.Hostname), env("TS_USERSPACE", "true"), env("TS_AUTH_ONCE", "true"),
			env("TS_KUBE_SECRET", ""), env("TS_STATE_DIR", "/state/node"), env("TS_SERVE_CONFIG", "/serve/serve.json"), env("HOME", "/tmp"),
			// Optional, so that the page is served while the key is missing.
			coreac.EnvVar().WithName("TS_AUTHKEY").WithValueFrom(coreac.EnvVarSource().
				WithSecretKeyRef(coreac.SecretKeySelector().WithName(key.Name).WithKey(key.Key).WithOptional(true))),
		).
		WithVolumeMounts(
			coreac.VolumeMount().WithName("tmp").WithMountPath("/tmp"),
			coreac.VolumeMount().WithName("serve").WithMountPath("/serve"),
			// It keeps its name on the tailnet across restarts, and sees nothing of the database.
			coreac.VolumeMount().WithName("data").WithSubPath("tailscale").WithMountPath("/state"),
		))
}
