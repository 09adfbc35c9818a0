package outside

import "nova.home.arpa/nova/workloads/outside/extract"

func (s services) wireDocuments(Options) { s.serve(extract.New(), extract.Callers) }
