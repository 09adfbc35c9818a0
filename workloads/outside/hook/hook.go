// Package hook posts one event to a webhook's receiver, signed as Standard Webhooks specifies.
package hook

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/durationpb"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/secrets"
	"nova.home.arpa/nova/workloads/outside/fetch"
)

const (
	timeout = 15 * time.Second
	// minKeyBytes is the least that the specification allows.
	minKeyBytes = 24
)

// Callers says who may use the service.
var Callers = rpc.Callers{outsidev1.HookService_PostEvent_FullMethodName: {pki.Home}}

var errInClear = errors.New("it is on the internet, where events need https://")

// Service implements HookService.
type Service struct {
	outsidev1.UnimplementedHookServiceServer
	SecretsDir string
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { outsidev1.RegisterHookServiceServer(server, s) }

// PostEvent implements HookService. It follows no redirect, so events go only where the owner said.
func (s *Service) PostEvent(ctx context.Context, event *outsidev1.PostEventRequest) (*outsidev1.PostEventResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := s.sign(ctx, event)
	if err != nil {
		return failure(err), nil
	}
	dial := fetch.Policy{Allowed: event.GetAllowedAddresses()}.Dial
	if request.URL.Scheme == "http" {
		dial = withinTheHouse(dial)
	}
	client := http.Client{
		Transport:     &http.Transport{DialContext: dial, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return failure(fetch.Explain(request.URL.Hostname(), err)), nil
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return &outsidev1.PostEventResponse{}, nil
	}
	refusal := failure(&fetch.StatusError{Host: request.URL.Hostname(), Code: response.StatusCode})
	refusal.Gone, refusal.RetryAfter = response.StatusCode == http.StatusGone, pause(response.Header.Get("Retry-After"))
	if response.StatusCode/100 == 3 {
		refusal.Problem += ", and Nova follows no redirect; give the final address"
	}
	return refusal, nil
}

func failure(err error) *outsidev1.PostEventResponse {
	return &outsidev1.PostEventResponse{Problem: strings.ToValidUTF8(fmt.Sprintf("%.400v", err), "?")}
}

// sign makes a signature for each key in the Secret, so that one key can take over from another.
func (s *Service) sign(ctx context.Context, event *outsidev1.PostEventRequest) (*http.Request, error) {
	keys, err := s.secret(event.GetSigningSecret())
	address := event.GetUrl()
	if err == nil && event.GetUrlSecret() != "" {
		address, err = s.secret(event.GetUrlSecret())
	}
	if err != nil {
		return nil, err
	}
	if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errors.New("its address is not one such as https://example.org/nova")
	}
	now := time.Now()
	var signatures []string
	for written := range strings.FieldsSeq(keys) {
		key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(written, "whsec_"))
		if err != nil || len(key) < minKeyBytes {
			return nil, fmt.Errorf("the Secret %s is not whsec_ and at least %d bytes in base64; make one with nova webhook secret", event.GetSigningSecret(), minKeyBytes)
		}
		signer, _ := standardwebhooks.NewWebhookRaw(key) // The key is not empty.
		signature, err := signer.Sign(event.GetMessageId(), now, event.GetBody())
		if err != nil {
			return nil, err
		}
		signatures = append(signatures, signature)
	}
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(event.GetBody())) // The address was parsed above.
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Nova")
	request.Header.Set(standardwebhooks.HeaderWebhookID, event.GetMessageId())
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, strings.Join(signatures, " "))
	return request, nil
}

func (s *Service) secret(name string) (string, error) {
	if !filepath.IsLocal(name) {
		return "", fmt.Errorf("%q is not the name of a Secret", name)
	}
	value, err := secrets.Read(filepath.Join(s.SecretsDir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("the Secret %s is missing", name)
	}
	return value, err
}

type dialer = func(ctx context.Context, network, address string) (net.Conn, error)

// withinTheHouse hangs up on whatever the policy admits without its being listed, which is the internet.
func withinTheHouse(dial dialer) dialer {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		if to, err := netip.ParseAddrPort(conn.RemoteAddr().String()); err != nil || (fetch.Policy{}).Admit("", to) == nil {
			_ = conn.Close()
			return nil, errInClear
		}
		return conn, nil
	}
}

func pause(retryAfter string) *durationpb.Duration {
	if seconds, err := strconv.ParseUint(retryAfter, 10, 31); err == nil {
		return durationpb.New(time.Duration(seconds) * time.Second)
	}
	if until, err := http.ParseTime(retryAfter); err == nil {
		return durationpb.New(time.Until(until))
	}
	return nil
}
