package workload

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/runtime"
	coreac "k8s.io/client-go/applyconfigurations/core/v1"

	"nova.home.arpa/nova/internal/pki"
)

const backupDir = "/backups"

// BacksUp reports whether backups have a volume to go to.
func (h Household) BacksUp() bool { return h.Spec.Backup != nil && h.Spec.Backup.ClaimName != "" }

// backup is not held to home's node, so its claim may be another node's own disk.
func (c Config) backup(h Household) []runtime.ApplyConfiguration {
	settings, name := h.Spec.Backup, Name(pki.Backup)
	p := c.pod(string(pki.Backup), "nova", "serve", string(pki.Backup), "--home="+address(Name(pki.Home), h.Namespace, grpcPort),
		"--folder="+backupDir, fmt.Sprintf("--every-hours=%d", settings.EveryHours), fmt.Sprintf("--keep=%d", settings.Keep))
	for _, recipient := range settings.Recipients {
		p.container.WithArgs("--recipient=" + recipient)
	}
	p.identify(name)
	p.request(5, 32)
	p.mount(backupDir, coreac.Volume().WithName("backups").
		WithPersistentVolumeClaim(coreac.PersistentVolumeClaimVolumeSource().WithClaimName(settings.ClaimName)))
	network := policy(h, pki.Backup)
	confine(network, pki.Home)
	c.Observability.pod(p)
	c.Observability.open(network)
	return []runtime.ApplyConfiguration{network, p.deployment(name, h.Namespace, Labels(pki.Backup), appsv1.RecreateDeploymentStrategyType)}
}
