// Package workload describes the Kubernetes objects that run a household. It only builds them.
package workload

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
)

// Config holds what the operator's installer chooses, and no manifest can.
type Config struct {
	// Registry and Tag complete an image's short name: nova.home.arpa/satellite:0.1.0.
	Registry, Tag string
	// Images replaces whole references, by short name.
	Images      map[string]string
	PullPolicy  corev1.PullPolicy
	PullSecrets []string
	// ResourcesAddress is where home reaches the operator.
	ResourcesAddress string
	// ModelCache is the directory on each node that keeps models.
	ModelCache string
	// RuntimeClass gives a pod its GPU.
	RuntimeClass string
	// EngineEnv is added to every engine's environment, for a proxy or a mirror of the model hub.
	EngineEnv     map[string]string
	Observability Observability
}

// upstream holds the images that Nova does not build. The CUDA one is built with CUDA 12: its
// cuda13 sibling does not run on Pascal.
var upstream = map[string]string{
	"llama-server":      "ghcr.io/ggml-org/llama.cpp:server-b12110",
	"llama-server-cuda": "ghcr.io/ggml-org/llama.cpp:server-cuda-b12110",
}

// Image is the full reference for a short name.
func (c Config) Image(name string) string {
	return cmp.Or(c.Images[name], upstream[name], c.Registry+"/"+name+":"+c.Tag)
}
