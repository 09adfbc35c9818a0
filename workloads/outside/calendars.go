package outside

import "nova.home.arpa/nova/workloads/outside/feed"

func (s services) wireCalendars(options Options) {
	s.serve(&feed.Service{SecretsDir: options.SecretsDir}, feed.Callers)
}
