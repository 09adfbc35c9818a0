package tools

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	"nova.home.arpa/nova/internal/secrets"
	"nova.home.arpa/nova/internal/version"
	"nova.home.arpa/nova/workloads/outside/fetch"
)

const maxBody = 4 << 20

// session is also its own transport, which signs each request and notes what went wrong: the SDK's
// errors quote the address, and that may hold a key.
type session struct {
	*mcp.ClientSession
	client      *http.Client
	host, token string

	mu      sync.Mutex
	trouble error
}

// connect fails with FailedPrecondition, since no tool has been called.
func (s *Service) connect(ctx context.Context, server *outsidev1.ToolServer) (*session, error) {
	address, err := url.Parse(server.GetUrl())
	if err != nil {
		return nil, status.Error(codes.FailedPrecondition, "its address is not valid")
	}
	policy := fetch.Policy{Allowed: server.GetAllowedAddresses(), InClear: server.GetTokenSecret() != "" && address.Scheme == "http"}
	opened := &session{client: policy.Client(), host: address.Hostname()}
	if ref := server.GetTokenSecret(); ref != "" {
		if opened.token, err = secrets.Resolve(s.SecretsDir, ref); err != nil {
			return nil, status.Error(codes.FailedPrecondition, status.Convert(err).Message())
		}
	}
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	// The server is offered nothing of Nova's, and no answer of its own has a call sent again.
	options := &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}, MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true}}
	opened.ClientSession, err = mcp.NewClient(&mcp.Implementation{Name: "nova", Version: version.Version}, options).Connect(ctx, &mcp.StreamableClientTransport{
		Endpoint: server.GetUrl(), DisableStandaloneSSE: true, MaxRetries: -1,
		// A redirect would take the token, and an approved call, somewhere that the owner did not name.
		HTTPClient: &http.Client{Transport: opened, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	}, nil)
	if err != nil {
		opened.client.CloseIdleConnections()
		return nil, status.Error(codes.FailedPrecondition, opened.explain(err))
	}
	return opened, nil
}

func (s *session) RoundTrip(request *http.Request) (*http.Response, error) {
	if request = request.Clone(request.Context()); s.token != "" {
		request.Header.Set("Authorization", "Bearer "+s.token)
	}
	response, err := s.client.Transport.RoundTrip(request)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil {
		s.trouble = fetch.Explain(s.host, err)
		return nil, err
	}
	if s.trouble = nil; response.StatusCode >= http.StatusMultipleChoices {
		s.trouble = &fetch.StatusError{Host: s.host, Code: response.StatusCode}
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxBody)
	return response, nil
}

func (s *session) explain(err error) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return s.host + " takes too long to answer"
	case s.trouble != nil:
		return s.trouble.Error()
	default:
		return s.host + " broke off, or did not answer as an MCP server does"
	}
}

func (s *session) close() {
	_ = s.Close() // The answer is in hand, or already lost.
	s.client.CloseIdleConnections()
}
