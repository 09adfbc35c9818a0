// Package problem gives each error a reason that scripts can rely on, beside its message.
//
// A plain gRPC status has the general reason of its code, so most errors need nothing from here. Add a
// reason only where a script would act differently, and list it in docs/api.md.
package problem

import (
	"math"
	"net/http"
	"slices"
	"strconv"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"
)

const domain = "nova.home.arpa"

// Reason is one sort of error. Its name, code and HTTP status are kept for good.
type Reason struct {
	Name string
	Code codes.Code
	HTTP int
}

var all []Reason

func define(name string, code codes.Code, httpStatus int) Reason {
	all = append(all, Reason{name, code, httpStatus})
	return all[len(all)-1]
}

// The general reasons come first, since a plain status takes the first with its code.
var (
	InvalidArgument    = define("INVALID_ARGUMENT", codes.InvalidArgument, http.StatusBadRequest)
	FailedPrecondition = define("FAILED_PRECONDITION", codes.FailedPrecondition, http.StatusBadRequest)
	OutOfRange         = define("OUT_OF_RANGE", codes.OutOfRange, http.StatusBadRequest)
	Unauthenticated    = define("UNAUTHENTICATED", codes.Unauthenticated, http.StatusUnauthorized)
	PermissionDenied   = define("PERMISSION_DENIED", codes.PermissionDenied, http.StatusForbidden)
	NotFound           = define("NOT_FOUND", codes.NotFound, http.StatusNotFound)
	AlreadyExists      = define("ALREADY_EXISTS", codes.AlreadyExists, http.StatusConflict)
	Conflict           = define("CONFLICT", codes.Aborted, http.StatusConflict)
	LimitReached       = define("LIMIT_REACHED", codes.ResourceExhausted, http.StatusTooManyRequests)
	Cancelled          = define("CANCELLED", codes.Canceled, 499)
	Internal           = define("INTERNAL", codes.Internal, http.StatusInternalServerError)
	Unimplemented      = define("UNIMPLEMENTED", codes.Unimplemented, http.StatusNotImplemented)
	Unavailable        = define("UNAVAILABLE", codes.Unavailable, http.StatusServiceUnavailable)
	Timeout            = define("TIMEOUT", codes.DeadlineExceeded, http.StatusGatewayTimeout)

	BadPageToken     = define("BAD_PAGE_TOKEN", codes.InvalidArgument, http.StatusBadRequest)
	RightMissing     = define("RIGHT_MISSING", codes.PermissionDenied, http.StatusForbidden)
	CrossOrigin      = define("CROSS_ORIGIN", codes.PermissionDenied, http.StatusForbidden)
	RouteNotFound    = define("ROUTE_NOT_FOUND", codes.NotFound, http.StatusNotFound)
	MethodNotAllowed = define("METHOD_NOT_ALLOWED", codes.NotFound, http.StatusMethodNotAllowed)
	RightsChanged    = define("RIGHTS_CHANGED", codes.Aborted, http.StatusConflict)
	EventsExpired    = define("EVENTS_EXPIRED", codes.OutOfRange, http.StatusGone)
	BodyTooLarge     = define("BODY_TOO_LARGE", codes.ResourceExhausted, http.StatusRequestEntityTooLarge)
	RateLimited      = define("RATE_LIMITED", codes.ResourceExhausted, http.StatusTooManyRequests)
	LockedOut        = define("LOCKED_OUT", codes.ResourceExhausted, http.StatusTooManyRequests)
	Busy             = define("BUSY", codes.ResourceExhausted, http.StatusTooManyRequests)
)

// All lists every reason.
func All() []Reason { return slices.Clone(all) }

// Errorf returns a gRPC error that keeps its reason from one workload to the next.
func (r Reason) Errorf(format string, args ...any) error { return r.After(0, format, args...) }

// After is Errorf for what may succeed after a wait.
func (r Reason) After(wait time.Duration, format string, args ...any) error {
	// WithDetails fails only for the code OK.
	detailed, _ := status.Newf(r.Code, format, args...).WithDetails(&errdetails.ErrorInfo{Reason: r.Name, Domain: domain})
	if wait > 0 {
		detailed, _ = detailed.WithDetails(&errdetails.RetryInfo{RetryDelay: durationpb.New(wait)})
	}
	return detailed.Err()
}

// Label sets the headers of an error's response. A wait of zero is not told.
func (r Reason) Label(header http.Header, wait time.Duration) {
	header.Set("Nova-Error", r.Name)
	if wait > 0 {
		header.Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
	}
}

// Of returns the reason of any error but nil.
func Of(err error) Reason {
	given := status.Convert(err)
	for _, detail := range given.Details() {
		if info, is := detail.(*errdetails.ErrorInfo); is && info.GetDomain() == domain {
			if at := slices.IndexFunc(all, func(r Reason) bool { return r.Name == info.GetReason() }); at >= 0 {
				return all[at]
			}
		}
	}
	if at := slices.IndexFunc(all, func(r Reason) bool { return r.Code == given.Code() }); at >= 0 {
		return all[at]
	}
	return Internal
}

// Wait is how long to wait before trying again, or zero where the error does not say.
func Wait(err error) time.Duration {
	for _, detail := range status.Convert(err).Details() {
		if info, is := detail.(*errdetails.RetryInfo); is {
			return info.GetRetryDelay().AsDuration()
		}
	}
	return 0
}
