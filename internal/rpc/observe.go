package rpc

import (
	"sync/atomic"

	"google.golang.org/grpc/stats"

	"nova.home.arpa/nova/internal/pki"
)

// Observer makes the handler that sees a workload's calls: those that it serves, or those that it makes.
type Observer func(workload pki.Role, serves bool) stats.Handler

var observer atomic.Pointer[Observer]

// Observe applies to every server and connection that this process makes from now on. It is a hook so
// that a satellite need not carry the libraries behind it.
func Observe(o Observer) { observer.Store(&o) }
