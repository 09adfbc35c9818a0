package workload

import (
	"cmp"
	"net"
	"net/url"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
	netac "k8s.io/client-go/applyconfigurations/networking/v1"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/pki"
)

// UsesOutside reports whether anything needs that workload.
func (h Household) UsesOutside() bool {
	if h.Monitors || h.reachesOut() || slices.ContainsFunc(h.Channels, v1.ChannelSpec.UsesOutside) {
		return true
	}
	return len(h.Webhooks) > 0 || h.Spec.Documents != nil || h.Spec.Weather.UsesOutside() || slices.ContainsFunc(h.Calendars, v1.CalendarSpec.UsesOutside)
}

func (c Config) outside(h Household) []runtime.ApplyConfiguration {
	p := c.core(h, pki.Outside, listen(grpcPort))
	p.port("grpc", grpcPort)
	// It parses strangers' files, and must not be able to starve home beside it.
	p.container.Resources.WithLimits(corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("768Mi")})
	p.env("GOMEMLIMIT", "512MiB")
	var keys []v1.SecretKeyRef
	for _, calendar := range h.Calendars {
		if key := calendar.SecretRef(); key != nil && *key != *h.Spec.HomeAssistant.TokenSecretRef {
			keys = append(keys, *key)
		}
	}
	for _, webhook := range h.Webhooks {
		if refs := webhook.SecretRefs(); !slices.Contains(refs, *h.Spec.HomeAssistant.TokenSecretRef) {
			keys = append(keys, refs...)
		}
	}
	for _, channel := range h.Channels {
		if key := channel.SecretRef(); key != nil && *key != *h.Spec.HomeAssistant.TokenSecretRef {
			keys = append(keys, *key)
		}
	}
	keys = append(keys, h.toolKeys()...)
	slices.SortFunc(keys, func(a, b v1.SecretKeyRef) int { return cmp.Compare(a.Path(), b.Path()) })
	p.secrets(slices.Compact(keys))
	p.mountFolders(h.Spec.Documents.Watched())
	name, network := Name(pki.Outside), outsidePolicy(h)
	c.Observability.open(network)
	return []runtime.ApplyConfiguration{
		network,
		service(name, h.Namespace, Labels(pki.Outside), "grpc", grpcPort),
		p.deployment(name, h.Namespace, Labels(pki.Outside), appsv1.RollingUpdateDeploymentStrategyType),
	}
}

// outsidePolicy opens the internet, and of the house only what manifests name.
func outsidePolicy(h Household) *netac.NetworkPolicyApplyConfiguration {
	outside := policy(h, pki.Outside)
	outside.Spec.WithIngress(from(peers(pki.Home), grpcPort))
	confineTo(outside,
		netac.NetworkPolicyPeer().WithIPBlock(netac.IPBlock().WithCIDR("0.0.0.0/0").WithExcept(privateIPv4...).WithExcept("169.254.0.0/16")),
		block("2000::/3"))
	var named []string
	if weather := h.Spec.Weather; weather.UsesOutside() {
		named = append(named, endpoint(weather.MapURL), endpoint(weather.RadarURL))
	}
	for _, calendar := range h.Calendars {
		switch {
		case calendar.CalDAV != nil:
			named = append(named, endpoint(calendar.CalDAV.URL))
		case calendar.ICS != nil:
			named = append(named, endpoint(calendar.ICS.URL))
		}
	}
	for _, webhook := range h.Webhooks {
		named = append(named, endpoint(webhook.URL))
	}
	slices.Sort(named)
	for _, address := range slices.Compact(named) {
		if address != "" {
			outside.Spec.WithEgress(to(address))
		}
	}
	outside.Spec.WithEgress(h.allowedEgress()...)
	return outside
}

// endpoint is a URL's host:port, or empty when it has none.
func endpoint(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return ""
	}
	usual := "443"
	if parsed.Scheme == "http" {
		usual = "80"
	}
	number := cmp.Or(parsed.Port(), usual)
	// One port that the API server refuses would hold up the whole policy.
	if valid, err := strconv.ParseUint(number, 10, 16); err != nil || valid == 0 {
		return ""
	}
	return net.JoinHostPort(parsed.Hostname(), number)
}
