//go:build !js

package outside

import (
	"nova.home.arpa/nova/workloads/outside/messenger"
	"nova.home.arpa/nova/workloads/outside/source"
)

func (s services) wireChannels(options Options) {
	s.serve(&messenger.Service{SecretsDir: options.SecretsDir}, messenger.Callers)
	s.serve(&source.Service{}, source.Callers)
}
