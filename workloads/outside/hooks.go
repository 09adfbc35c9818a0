package outside

import "nova.home.arpa/nova/workloads/outside/hook"

func (s services) wireHooks(options Options) {
	s.serve(&hook.Service{SecretsDir: options.SecretsDir}, hook.Callers)
}
