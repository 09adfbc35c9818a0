package workload

import (
	"net"
	"net/netip"

	netac "k8s.io/client-go/applyconfigurations/networking/v1"

	v1 "nova.home.arpa/nova/api/v1"
)

// reachesOut reports whether lookups or tasks need the outside workload.
func (h Household) reachesOut() bool {
	return h.Spec.Outside != nil && (h.Spec.Outside.Lookup != nil || h.Spec.Outside.Tasks != nil && len(h.ToolServers) > 0)
}

func (h Household) toolKeys() (keys []v1.SecretKeyRef) {
	for _, server := range h.ToolServers {
		if key := server.TokenSecretRef; key != nil && *key != *h.Spec.HomeAssistant.TokenSecretRef {
			keys = append(keys, *key)
		}
	}
	return keys
}

// allowedEgress opens the private addresses that the owner lists. A policy cannot name a host, so a
// name without a port opens the ports at which a search or a tool server is called by it.
func (h Household) allowedEgress() (rules []*netac.NetworkPolicyEgressRuleApplyConfiguration) {
	var servers []string
	if search := h.Spec.Outside.SearchServer(); search != nil {
		servers = append(servers, endpoint(search.URL))
	}
	for _, server := range h.ToolServers {
		servers = append(servers, endpoint(server.URL))
	}
	for _, entry := range h.Spec.Outside.Allowed() {
		_, notAddress := netip.ParseAddr(entry)
		network, notNetwork := netip.ParsePrefix(entry)
		_, _, noPort := net.SplitHostPort(entry)
		switch {
		case notAddress == nil:
			rules = append(rules, netac.NetworkPolicyEgressRule().WithTo(block(entry)))
		case notNetwork == nil:
			rules = append(rules, netac.NetworkPolicyEgressRule().WithTo(block(network.Masked().String())))
		case noPort == nil && endpoint("http://"+entry) != "":
			rules = append(rules, to(entry))
		default:
			for _, server := range servers {
				if host, _, _ := net.SplitHostPort(server); host == entry {
					rules = append(rules, to(server))
				}
			}
		}
	}
	return rules
}
