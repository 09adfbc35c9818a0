package workload

import (
	"net"
	"net/netip"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	metaac "k8s.io/client-go/applyconfigurations/meta/v1"
	netac "k8s.io/client-go/applyconfigurations/networking/v1"

	"nova.home.arpa/nova/internal/pki"
)

// privateIPv4 are the networks of a house, a cluster and a tailnet.
var privateIPv4 = []string{"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10"}

// policies admit each workload's callers only. Home may call within the house, and Home Assistant
// wherever it is. Engines may call out, to fetch their models. Turn holds raw audio: it may call its satellites, and anything
// else only when an engine is external.
func (c Config) policies(h Household) []runtime.ApplyConfiguration {
	home := policy(h, pki.Home)
	home.Spec.WithIngress(from(peers(pki.Turn, pki.Dashboard, pki.Kiosk, pki.Camera), grpcPort))
	home.Spec.WithIngress(fromDoctor())
	if h.BacksUp() {
		home.Spec.WithIngress(from(peers(pki.Backup), grpcPort))
	}
	// Some network plugins match no pod by its address.
	house := []*netac.NetworkPolicyPeerApplyConfiguration{netac.NetworkPolicyPeer().WithNamespaceSelector(metaac.LabelSelector()), block("fc00::/7")}
	for _, network := range privateIPv4 {
		house = append(house, block(network))
	}
	confineTo(home, house...)
	if address := endpoint(h.Spec.HomeAssistant.URL); address != "" {
		home.Spec.WithEgress(to(address))
	}
	if nats := h.Spec.NATS; nats != nil && endpoint(nats.URL) != "" {
		home.Spec.WithEgress(toService(endpoint(nats.URL)))
	}

	if address := h.embeddingEndpoint(); address != "" {
		home.Spec.WithEgress(to(address))
	}

	turn := policy(h, pki.Turn)
	if h.Paired {
		turn.Spec.WithIngress(from(nil, grpcPort))
	} else {
		turn.Spec.WithIngress(from(peers(pki.Satellite, pki.Dashboard), grpcPort))
	}
	turn.Spec.WithIngress(fromDoctor())
	if len(h.External) == 0 {
		confine(turn, pki.Home, pki.Engine)
		for _, satellite := range h.Dialled {
			_, address := satellite.Dial()
			turn.Spec.WithEgress(to(address))
		}
	}
	if h.hasESPHome() {
		// A load balancer may hide who calls. Only whoever was given a sound's address can fetch it.
		turn.Spec.WithIngress(from(nil, replyPort))
	}
	if server := h.Spec.WyomingServer; server != nil {
		var callers []*netac.NetworkPolicyPeerApplyConfiguration
		for _, network := range server.AllowFrom {
			callers = append(callers, block(network))
		}
		turn.Spec.WithIngress(from(callers, server.Port))
	}

	dashboard := policy(h, pki.Dashboard)
	// Tailscale in its pod must be free to call any peer, and is called by none.
	besideTailscale := h.trustedTailscale() != nil
	if !besideTailscale {
		confine(dashboard, pki.Home, pki.Turn, pki.Camera)
	}
	if ingress := h.Spec.Cluster.Ingress; ingress != nil && !besideTailscale {
		proxy := map[string]string{LabelName: "traefik"}
		if ingress.Tailscale != nil {
			proxy = map[string]string{"tailscale.com/parent-resource": Name(pki.Dashboard), "tailscale.com/parent-resource-ns": h.Namespace}
		}
		dashboard.Spec.WithIngress(from(nil, httpPort).WithFrom(netac.NetworkPolicyPeer().
			WithNamespaceSelector(metaac.LabelSelector()).WithPodSelector(metaac.LabelSelector().WithMatchLabels(proxy))))
	}
	dashboard.Spec.WithIngress(from(peers(pki.Kiosk), httpPort))

	kiosks := policy(h, pki.Kiosk)
	confine(kiosks, pki.Home, pki.Dashboard)

	engines := policy(h, pki.Engine)
	engines.Spec.WithIngress(from(peers(pki.Turn), grpcPort, httpPort))
	if h.Embedding.Hosted != nil {
		// The other engines refuse home's certificate.
		engines.Spec.WithIngress(from(peers(pki.Home), grpcPort))
	}

	satellites := policy(h, pki.Satellite)
	confine(satellites, pki.Turn)

	c.Observability.open(home, turn, dashboard)
	return []runtime.ApplyConfiguration{home, turn, dashboard, engines, satellites, kiosks}
}

// policy starts by admitting nobody.
func policy(h Household, role pki.Role) *netac.NetworkPolicyApplyConfiguration {
	return netac.NetworkPolicy(Name(role), h.Namespace).WithLabels(Labels(role)).WithSpec(netac.NetworkPolicySpec().
		WithPodSelector(metaac.LabelSelector().WithMatchLabels(Labels(role))).
		WithPolicyTypes(networkingv1.PolicyTypeIngress))
}

// confine lets the pods reach those roles and DNS, and nothing else.
func confine(policy *netac.NetworkPolicyApplyConfiguration, roles ...pki.Role) {
	confineTo(policy, peers(roles...)...)
}

func confineTo(policy *netac.NetworkPolicyApplyConfiguration, reachable ...*netac.NetworkPolicyPeerApplyConfiguration) {
	policy.Spec.WithPolicyTypes(networkingv1.PolicyTypeEgress).WithEgress(netac.NetworkPolicyEgressRule().WithTo(reachable...), toDNS())
}

func toDNS() *netac.NetworkPolicyEgressRuleApplyConfiguration {
	const dnsPort = 53
	return netac.NetworkPolicyEgressRule().WithPorts(port(corev1.ProtocolUDP, dnsPort), port(corev1.ProtocolTCP, dnsPort))
}

// to allows calls to a host:port. A policy cannot name a host, so a name opens that port of any.
func to(address string) *netac.NetworkPolicyEgressRuleApplyConfiguration {
	host, service, _ := net.SplitHostPort(address) // The schema admits no other form.
	number, _ := strconv.ParseUint(service, 10, 16)
	rule := netac.NetworkPolicyEgressRule().WithPorts(port(corev1.ProtocolTCP, int32(number)))
	if _, err := netip.ParseAddr(host); err == nil {
		rule.WithTo(block(host))
	}
	return rule
}

// block takes a network or one address.
func block(network string) *netac.NetworkPolicyPeerApplyConfiguration {
	if ip, err := netip.ParseAddr(network); err == nil {
		network = netip.PrefixFrom(ip.Unmap(), ip.Unmap().BitLen()).String()
	}
	return netac.NetworkPolicyPeer().WithIPBlock(netac.IPBlock().WithCIDR(network))
}

// from admits anyone when there are no callers.
func from(callers []*netac.NetworkPolicyPeerApplyConfiguration, ports ...int32) *netac.NetworkPolicyIngressRuleApplyConfiguration {
	rule := netac.NetworkPolicyIngressRule().WithFrom(callers...)
	for _, number := range ports {
		rule.WithPorts(port(corev1.ProtocolTCP, number))
	}
	return rule
}

// fromDoctor admits the pod of helm test, which runs in the release's namespace.
func fromDoctor() *netac.NetworkPolicyIngressRuleApplyConfiguration {
	labels := map[string]string{LabelName: "nova", LabelComponent: string(pki.Doctor)}
	return from(nil, grpcPort).WithFrom(netac.NetworkPolicyPeer().
		WithNamespaceSelector(metaac.LabelSelector()).WithPodSelector(metaac.LabelSelector().WithMatchLabels(labels)))
}

func peers(roles ...pki.Role) (peers []*netac.NetworkPolicyPeerApplyConfiguration) {
	for _, role := range roles {
		peers = append(peers, netac.NetworkPolicyPeer().WithPodSelector(metaac.LabelSelector().WithMatchLabels(Labels(role))))
	}
	return peers
}

func port(protocol corev1.Protocol, number int32) *netac.NetworkPolicyPortApplyConfiguration {
	return netac.NetworkPolicyPort().WithProtocol(protocol).WithPort(intstr.FromInt32(number))
}
