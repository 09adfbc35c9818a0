package workload

import (
	"fmt"
	"slices"

	coreac "k8s.io/client-go/applyconfigurations/core/v1"

	v1 "nova.home.arpa/nova/api/v1"
)

// mountFolders mounts each claim once, and read-only, so that Kubernetes changes no file's group.
func (p pod) mountFolders(folders []v1.WatchedFolder) {
	mounted := map[string]bool{"": true}
	for _, folder := range folders {
		if mounted[folder.ClaimName] {
			continue
		}
		name := fmt.Sprintf("documents-%d", len(mounted))
		mounted[folder.ClaimName] = true
		p.spec.WithVolumes(coreac.Volume().WithName(name).
			WithPersistentVolumeClaim(coreac.PersistentVolumeClaimVolumeSource().WithClaimName(folder.ClaimName).WithReadOnly(true)))
		p.container.WithVolumeMounts(coreac.VolumeMount().WithName(name).WithMountPath(folder.Mount()).WithReadOnly(true))
	}
}

// embeddingEndpoint is the host:port of an external embedding engine, or empty.
func (h Household) embeddingEndpoint() string {
	switch {
	case h.Embedding.External == nil:
		return ""
	case h.Embedding.External.Protocol == v1.ProtocolOpenAI:
		return endpoint(h.Embedding.External.Address)
	default:
		return endpoint("//" + h.Embedding.External.Address)
	}
}

// withEmbeddingKey adds the key that home sends to that engine.
func (h Household) withEmbeddingKey(keys ...v1.SecretKeyRef) []v1.SecretKeyRef {
	external := h.Embedding.External
	if external == nil || external.APIKeySecretRef == nil || slices.Contains(keys, *external.APIKeySecretRef) {
		return keys
	}
	return append(keys, *external.APIKeySecretRef)
}
