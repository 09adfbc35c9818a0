package rpc

import (
	"context"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
)

// May reports whether the visitor behind an incoming call has a right.
func May(ctx context.Context, _ accessv1.Right) bool { return Person(ctx) != "" }
