package rpc

import (
	"context"
	"path"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
)

const outsideTextKey = "nova-outside-text"

// readingVerbs begin the names of the methods that change nothing.
var readingVerbs = []string{"Get", "List", "Recall", "Search", "Watch"}

// WithOutsideText marks outgoing calls as made for a turn that a stranger's words may have steered.
// The gate then holds every action for a tap, and every other call that could change something is refused.
func WithOutsideText(ctx context.Context) context.Context {
	return metadata.AppendToOutgoingContext(ctx, outsideTextKey, "1")
}

// HasOutsideText reports whether an incoming call bears that mark.
func HasOutsideText(ctx context.Context) bool {
	return len(metadata.ValueFromIncomingContext(ctx, outsideTextKey)) > 0
}

// admitOutsideText goes by what a method is known not to do, so that a new one is refused from the start.
func admitOutsideText(ctx context.Context, method string) error {
	reads := slices.ContainsFunc(readingVerbs, func(verb string) bool { return strings.HasPrefix(path.Base(method), verb) })
	if reads || method == housev1.HouseService_Execute_FullMethodName || !HasOutsideText(ctx) {
		return nil
	}
	return status.Error(codes.FailedPrecondition, "text from outside the house was part of that; ask again in plain words, or use a screen")
}
