//go:build !js

package outside

import "nova.home.arpa/nova/workloads/outside/tools"

func (s services) wireTools(options Options) {
	s.serve(&tools.Service{SecretsDir: options.SecretsDir}, tools.Callers)
}
