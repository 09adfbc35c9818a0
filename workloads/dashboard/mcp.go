//go:build !js

package dashboard

import (
	"context"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	doctorv1 "nova.home.arpa/nova/api/proto/nova/doctor/v1"
	"nova.home.arpa/nova/internal/problem"
	"nova.home.arpa/nova/workloads/dashboard/agent"
)

var errNotAToken = status.Error(codes.PermissionDenied, "an agent needs a token of its own; make one with `nova token create`, and send it as Authorization: Bearer TOKEN")

// serveAgents adds POST /api/v1/mcp with no session of its own, so each call is made with the rights
// that its token has at that moment. The tools are built when the first agent comes.
func serveAgents(private *http.ServeMux, to backends) {
	server := sync.OnceValue(func() *mcp.Server {
		return agent.NewServer(func(ctx context.Context, call func(context.Context, agent.Household) error) error {
			return call(ctx, agent.Household{
				Visitor: describe(visitorOf(ctx).session), Home: to.home, Turn: to.turn,
				Diagnose: func(ctx context.Context) (*doctorv1.DiagnoseResponse, error) {
					return doctorService{to: to}.Diagnose(ctx, &doctorv1.DiagnoseRequest{})
				},
			})
		})
	})
	// A proxy on this host passes on another Host, and a page that rebinds a name has no token.
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server() },
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true, DisableLocalhostProtection: true, PropagateRequestCancellation: true})
	private.HandleFunc("/api/v1/mcp", func(w http.ResponseWriter, r *http.Request) {
		if describe(visitorOf(r.Context()).session).GetToken() == "" {
			writeError(w, errNotAToken)
			return
		}
		handler.ServeHTTP(labelled{w}, r)
	})
}

// labelled gives a reason to the SDK's refusals, whose bodies and statuses are the protocol's own.
type labelled struct{ http.ResponseWriter }

func (l labelled) Unwrap() http.ResponseWriter { return l.ResponseWriter }

func (l labelled) WriteHeader(code int) {
	switch {
	case code >= http.StatusInternalServerError:
		problem.Internal.Label(l.Header(), 0)
	case code == http.StatusMethodNotAllowed:
		problem.MethodNotAllowed.Label(l.Header(), 0)
	case code >= http.StatusBadRequest:
		problem.InvalidArgument.Label(l.Header(), 0)
	}
	l.ResponseWriter.WriteHeader(code)
}
