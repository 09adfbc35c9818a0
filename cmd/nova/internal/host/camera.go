package host

import "google.golang.org/grpc"

// serveCamera starts that workload, and returns the dashboard's connection to it.
func (h *Host) serveCamera() grpc.ClientConnInterface { return nil }
