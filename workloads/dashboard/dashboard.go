// Package dashboard is Nova's only web ingress: login, the REST routes, the event stream, the
// browser's voice and the page itself.
package dashboard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"github.com/klauspost/compress/gzhttp"
	"golang.org/x/time/rate"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/workloads/dashboard/openapi"
)

// Options are the connections to the workloads behind the dashboard, made with its own identity.
type Options struct {
	Home, Turn grpc.ClientConnInterface
	// Camera is nil where that workload does not run.
	Camera  grpc.ClientConnInterface
	Ingress Ingress
	// Tailscale, from ListenForTailscale, is a further listener for Serve. Tailscale's identity
	// headers count on it and nowhere else.
	Tailscale net.Listener
}

type server struct {
	home      workload
	publicURL string
	// complaints keeps strangers from filling the log.
	complaints rate.Sometimes
	limits     limits
	apps       identityv1.AppServiceClient
	identity   identityv1.IdentityServiceClient
	satellite  satellitev1.SatelliteServiceClient
}

// New returns the handler for every route. Its streams last until their requests' contexts end, so
// the http.Server needs a BaseContext that ends at shutdown, and no write timeout.
func New(options Options) (http.Handler, error) {
	home := workload{options.Home, errHomeAway}
	turn := workload{options.Turn, errTurnAway}
	ingress, err := options.Ingress.Resolve()
	if err != nil {
		return nil, err
	}
	s := &server{
		home:       home,
		complaints: rate.Sometimes{Interval: time.Minute},
		limits:     newLimits(),
		publicURL:  ingress.PublicURL,
		apps:       identityv1.NewAppServiceClient(home),
		identity:   identityv1.NewIdentityServiceClient(home),
		satellite:  satellitev1.NewSatelliteServiceClient(turn),
	}
	rest, restErr := newGateway(backends{home, turn, workload{options.Camera, errCameraAway}})
	shell, shellErr := newShell()
	// Without a minimum size, a small event is not held back.
	compressStream, compressErr := gzhttp.NewWrapper(gzhttp.MinSize(0))
	if err := errors.Join(restErr, shellErr, compressErr); err != nil {
		return nil, fmt.Errorf("set up the dashboard: %w", err)
	}

	// A route added here, or to routes.yaml, needs a session without having to ask for one.
	private := http.NewServeMux()
	private.HandleFunc("GET /api/v1/session", s.session)
	private.HandleFunc("POST /api/v1/logout", s.logout)
	private.Handle("GET /api/v1/events", compressStream(http.HandlerFunc(s.events)))
	private.HandleFunc("GET /api/v1/event-log/stream", s.followLog)
	private.HandleFunc("GET /api/v1/talk", s.talk)
	serveAgents(private, backends{home: home, turn: turn})
	private.Handle("/", gzhttp.GzipHandler(rest))

	public := http.NewServeMux()
	public.Handle("GET /{$}", gzhttp.GzipHandler(shell))
	public.Handle("GET /{file}", gzhttp.GzipHandler(shell))
	public.Handle("GET /assets/{file}", gzhttp.GzipHandler(shell))
	public.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	public.HandleFunc("GET /readyz", s.ready)
	public.Handle("GET /api/v1/openapi.json", gzhttp.GzipHandler(describeAPI(cmp.Or(ingress.PublicURL, ingress.BasePath, "/"))))
	public.HandleFunc("GET /api/v1/login", s.loginOptions)
	public.Handle("POST /api/v1/login", limitBody(http.HandlerFunc(s.login)))
	public.Handle("POST /api/v1/pairing/start", limitBody(rest))
	public.Handle("POST /api/v1/pairing/check", limitBody(rest))
	public.Handle("GET /api/v1/forward-auth/{app}", s.forwardAuth(http.StatusFound))
	public.Handle("GET /api/v1/auth-request/{app}", s.forwardAuth(http.StatusUnauthorized))
	public.Handle("POST /api/v1/documents", s.requireSession(http.HandlerFunc(s.uploadDocument)))
	public.Handle("POST /api/v1/voices/clips", s.requireSession(http.HandlerFunc(s.addClip)))
	public.Handle("/", s.requireSession(limitBody(private)))

	return protect(s.withPhones(ingress.BasePath, turn, under(ingress.BasePath, public))), nil
}

func registerIdentity(ctx context.Context, mux *runtime.ServeMux, home workload) error {
	return errors.Join(
		identityv1.RegisterIdentityServiceHandlerClient(ctx, mux, identityv1.NewIdentityServiceClient(home)),
		identityv1.RegisterAccountServiceHandlerClient(ctx, mux, identityv1.NewAccountServiceClient(home)),
		identityv1.RegisterAppServiceHandlerClient(ctx, mux, identityv1.NewAppServiceClient(home)),
	)
}

// describeAPI puts the description together when it is first asked for. It holds nothing about the household.
func describeAPI(serverURL string) http.HandlerFunc {
	describe := sync.OnceValues(func() ([]byte, error) { return openapi.Describe(serverURL) })
	return func(w http.ResponseWriter, _ *http.Request) {
		description, err := describe()
		if err != nil {
			writeError(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(description)
	}
}

// LoginURL puts a link's token in the fragment, which reaches no server, log or link preview.
func LoginURL(pageURL, token string) string {
	return strings.TrimSuffix(pageURL, "/") + "/#login=" + token
}

// ready needs home alone: without turn the controls still work.
func (s *server) ready(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), sessionTimeout)
	defer cancel()
	if _, err := s.identity.GetSession(ctx, &identityv1.GetSessionRequest{}); status.Code(err) != codes.Unauthenticated {
		writeError(w, errHomeAway)
		return
	}
	fmt.Fprintln(w, "ok")
}
