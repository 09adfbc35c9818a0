package dashboard_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/pki/pkitest"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/dashboard"
)

const (
	linkToken    = "link-token"
	sessionToken = "session-token"
	person       = "resident"
)

// household is the real dashboard before a stand-in home and turn, joined by real mutual TLS.
type household struct {
	identityv1.UnimplementedIdentityServiceServer
	housev1.UnimplementedHouseServiceServer
	turnv1.UnimplementedTurnServiceServer
	satellitev1.UnimplementedSatelliteServiceServer

	t          *testing.T
	ctx        context.Context
	url        string
	home, turn *grpc.Server
	updates    chan *housev1.WatchResponse
	executed   chan context.Context
	hungUp     chan struct{}
	session    context.Context
	revoke     context.CancelFunc
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(t *testing.T) *household {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	h := &household{
		t: t, ctx: ctx,
		updates: make(chan *housev1.WatchResponse, 8), executed: make(chan context.Context, 8), hungUp: make(chan struct{}, 8),
	}
	h.session, h.revoke = context.WithCancel(t.Context())
	certificates := pkitest.New(t)
	serve := func(role pki.Role, services ...*grpc.ServiceDesc) (*grpc.Server, *grpc.ClientConn) {
		callers := rpc.Callers{}
		server := rpc.NewServer(certificates.Credentials(role, ""), callers)
		for _, service := range services {
			server.RegisterService(service, h)
			for _, method := range server.GetServiceInfo()[service.ServiceName].Methods {
				callers["/"+service.ServiceName+"/"+method.Name] = []pki.Role{pki.Dashboard}
			}
		}
		listener := must(net.Listen("tcp", "127.0.0.1:0"))
		var serving sync.WaitGroup
		serving.Go(func() { _ = server.Serve(listener) })
		conn := must(rpc.Dial(listener.Addr().String(), certificates.Credentials(pki.Dashboard, ""), role))
		t.Cleanup(func() { conn.Close(); server.Stop(); serving.Wait() })
		return server, conn
	}
	var options dashboard.Options
	h.home, options.Home = serve(pki.Home, &identityv1.IdentityService_ServiceDesc, &housev1.HouseService_ServiceDesc)
	h.turn, options.Turn = serve(pki.Turn, &turnv1.TurnService_ServiceDesc, &satellitev1.SatelliteService_ServiceDesc)
	web := httptest.NewServer(must(dashboard.New(options)))
	t.Cleanup(web.Close)
	h.url = web.URL
	return h
}

var signedIn = http.Header{"Cookie": {"nova_session=" + sessionToken}}

func signedInWith(pairs ...string) http.Header {
	header := signedIn.Clone()
	for i := 0; i < len(pairs); i += 2 {
		header.Set(pairs[i], pairs[i+1])
	}
	return header
}

func (h *household) request(route, body string, header http.Header) *http.Request {
	method, path, _ := strings.Cut(route, " ")
	request := must(http.NewRequestWithContext(h.ctx, method, h.url+path, strings.NewReader(body)))
	if header != nil {
		request.Header = header.Clone()
	}
	return request
}

type answer struct {
	code    int
	header  http.Header
	cookies []*http.Cookie
	body    string
}

func (h *household) do(route, body string, header http.Header) answer {
	h.t.Helper()
	response, err := http.DefaultClient.Do(h.request(route, body, header))
	if err != nil {
		h.t.Fatal(err)
	}
	defer response.Body.Close()
	return answer{response.StatusCode, response.Header, response.Cookies(), string(must(io.ReadAll(response.Body)))}
}

func (h *household) want(route, body string, header http.Header, code int, words string) answer {
	h.t.Helper()
	got := h.do(route, body, header)
	if got.code != code || !strings.Contains(got.body, words) {
		h.t.Errorf("%s gave %d %.200q, want %d with %q", route, got.code, got.body, code, words)
	}
	return got
}

var errNoSession = status.Error(codes.Unauthenticated, "no such session")

func (h *household) Login(_ context.Context, request *identityv1.LoginRequest) (*identityv1.LoginResponse, error) {
	if request.GetLinkToken() != linkToken {
		return nil, status.Error(codes.Unauthenticated, "no such link")
	}
	return &identityv1.LoginResponse{SessionToken: sessionToken, Session: &identityv1.Session{Person: person, Rights: accessv1.Role_ROLE_OWNER.Rights()}}, nil
}

func (h *household) GetSession(_ context.Context, request *identityv1.GetSessionRequest) (*identityv1.GetSessionResponse, error) {
	if request.GetSessionToken() != sessionToken || request.GetBearer() || h.session.Err() != nil {
		return nil, errNoSession
	}
	return &identityv1.GetSessionResponse{Session: &identityv1.Session{Person: person, Rights: accessv1.Role_ROLE_OWNER.Rights()}}, nil
}

func (h *household) WatchSession(request *identityv1.WatchSessionRequest, stream identityv1.IdentityService_WatchSessionServer) error {
	if request.GetSessionToken() == sessionToken {
		select {
		case <-h.session.Done():
		case <-stream.Context().Done():
		}
	}
	return errNoSession
}

func (h *household) Logout(ctx context.Context, _ *identityv1.LogoutRequest) (*identityv1.LogoutResponse, error) {
	if rpc.Person(ctx) == person {
		h.revoke()
	}
	return &identityv1.LogoutResponse{}, nil
}

func (h *household) RevokeAll(ctx context.Context, _ *identityv1.RevokeAllRequest) (*identityv1.RevokeAllResponse, error) {
	if rpc.Person(ctx) == person {
		h.revoke()
	}
	return &identityv1.RevokeAllResponse{}, nil
}

func (h *household) GetHouse(context.Context, *housev1.GetHouseRequest) (*housev1.GetHouseResponse, error) {
	return nil, status.Error(codes.Unavailable, "nothing has been imported yet")
}

func (h *household) Execute(ctx context.Context, _ *housev1.ExecuteRequest) (*housev1.ExecuteResponse, error) {
	h.executed <- ctx
	_ = grpc.SetHeader(ctx, metadata.Pairs("inner", "detail"))
	return &housev1.ExecuteResponse{Outcomes: []*housev1.Outcome{{Verdict: housev1.Verdict_VERDICT_VERIFIED}}}, nil
}

func (h *household) Watch(_ *housev1.WatchRequest, stream housev1.HouseService_WatchServer) error {
	for {
		select {
		case update := <-h.updates:
			_ = stream.Send(update)
		case <-stream.Context().Done():
			return nil
		}
	}
}

func (h *household) Say(ctx context.Context, request *turnv1.SayRequest) (*turnv1.SayResponse, error) {
	return &turnv1.SayResponse{Turn: &turnv1.Turn{Reply: rpc.Person(ctx) + " said " + request.GetText()}}, nil
}

// Connect welcomes a satellite under its person's name, and plays each frame back.
func (h *household) Connect(stream satellitev1.SatelliteService_ConnectServer) error {
	defer func() { h.hungUp <- struct{}{} }()
	for {
		request, err := stream.Recv()
		if err != nil {
			return err
		}
		response := &satellitev1.ConnectResponse{Kind: &satellitev1.ConnectResponse_Play{Play: &satellitev1.Play{Pcm: request.GetFrame().GetPcm()}}}
		if hello := request.GetHello(); hello != nil {
			if hello.GetProtocolVersion() != 1 {
				return status.Error(codes.InvalidArgument, strings.Repeat("é", 200))
			}
			response.Kind = &satellitev1.ConnectResponse_Welcome{Welcome: &satellitev1.Welcome{Satellite: rpc.Person(stream.Context()), Zone: hello.GetZone()}}
		}
		_ = stream.Send(response)
	}
}
