package workload

import (
	"fmt"
	"net"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metaac "k8s.io/client-go/applyconfigurations/meta/v1"
	netac "k8s.io/client-go/applyconfigurations/networking/v1"
)

const metricsPort = 9464

// Observability says what the pods log, measure and trace. The zero value adds nothing to them.
type Observability struct {
	// LogArgs go to each of Nova's own programs that answers probes.
	LogArgs []string
	// ScraperNamespace turns metrics on, for the pods of that namespace alone.
	ScraperNamespace string
	// Collector is the address of a collector's OTLP/HTTP port.
	Collector string
}

func (o Observability) pod(p pod) {
	if o.ScraperNamespace != "" {
		p.container.WithArgs(fmt.Sprintf("--metrics-listen=0.0.0.0:%d", metricsPort))
		p.port("metrics", metricsPort)
	}
	if o.Collector != "" {
		p.container.WithArgs("--otlp-endpoint=" + literal(o.Collector))
	}
}

// open adds the scraper and the collector to policies whose other rules are complete.
func (o Observability) open(policies ...*netac.NetworkPolicyApplyConfiguration) {
	for _, policy := range policies {
		if o.ScraperNamespace != "" {
			policy.Spec.WithIngress(from(nil, metricsPort).WithFrom(inNamespace(o.ScraperNamespace)))
		}
		if address := endpoint(o.Collector); address != "" && slices.Contains(policy.Spec.PolicyTypes, networkingv1.PolicyTypeEgress) {
			policy.Spec.WithEgress(toService(address))
		}
	}
}

// toService is to, but it opens only the namespace of a name such as collector.monitoring.svc.
func toService(address string) *netac.NetworkPolicyEgressRuleApplyConfiguration {
	rule := to(address)
	host, _, _ := net.SplitHostPort(address)
	if labels := strings.Split(host, "."); len(labels) >= 3 && labels[2] == "svc" {
		rule.WithTo(inNamespace(labels[1]))
	}
	return rule
}

func inNamespace(name string) *netac.NetworkPolicyPeerApplyConfiguration {
	return netac.NetworkPolicyPeer().WithNamespaceSelector(metaac.LabelSelector().WithMatchLabels(map[string]string{corev1.LabelMetadataName: name}))
}
