package outside

import "nova.home.arpa/nova/workloads/outside/search"

func (s services) wireSearch(Options) { s.serve(&search.Service{}, search.Callers) }
