package host

import "google.golang.org/grpc"

// serveOutside starts that workload, and returns the dashboard's connection to it.
func (h *Host) serveOutside() grpc.ClientConnInterface { return nil }
