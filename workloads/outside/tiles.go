package outside

import "nova.home.arpa/nova/workloads/outside/tiles"

func (s services) wireTiles(Options) { s.serve(tiles.New(), tiles.Callers) }
