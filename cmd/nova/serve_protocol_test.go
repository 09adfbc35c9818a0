package main

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"

	peerv1 "nova.home.arpa/nova/api/proto/nova/peer/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

// homeOfARelease is as many protocols ahead as it is told to be.
type homeOfARelease struct {
	peerv1.UnimplementedPeerServiceServer
	ahead atomic.Uint32
}

func (h *homeOfARelease) Greet(context.Context, *peerv1.GreetRequest) (*peerv1.GreetResponse, error) {
	return &peerv1.GreetResponse{Release: "9.0.0", Protocol: rpc.Protocol + h.ahead.Load()}, nil
}

func TestAPodIsNotReadyWhileHomeSpeaksAnotherProtocol(t *testing.T) {
	authority, _ := pki.NewAuthority(time.Now())
	own, _ := pki.FromSource(func() (pki.Bundle, error) { return authority.Issue(pki.Identity{Role: pki.Home}, time.Now()) })
	bundle, _ := authority.Issue(pki.Identity{Role: pki.Dashboard}, time.Now())
	tlsDir := t.TempDir()
	listener, listenErr := net.Listen("tcp", "127.0.0.1:0")
	probes, probesErr := net.Listen("tcp", "127.0.0.1:0")
	if err := errors.Join(listenErr, probesErr, pki.WriteBundle(tlsDir, bundle)); err != nil {
		t.Fatal(err)
	}
	_ = probes.Close()
	home, server := &homeOfARelease{}, grpc.NewServer(grpc.Creds(credentials.NewTLS(own.ServerConfig())))
	home.ahead.Store(1)
	peerv1.RegisterPeerServiceServer(server, home)
	go server.Serve(listener) //nolint:errcheck // It ends at Stop.
	defer server.Stop()

	ctx, stop := context.WithCancel(t.Context())
	root, address := newRootCommand(), listener.Addr().String()
	root.SetArgs([]string{"serve", "dashboard", "--tls-dir", tlsDir, "--listen", "127.0.0.1:0", "--health-listen", probes.Addr().String(), "--home", address, "--turn", address})
	var failure error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		failure = root.ExecuteContext(ctx)
	}()
	defer func() {
		stop()
		<-ended
	}()
	await := func(code int, words string) {
		t.Helper()
		for giveUp := time.After(time.Minute); ; {
			if response, err := http.Get("http://" + probes.Addr().String() + "/readyz"); err == nil {
				answer, _ := io.ReadAll(response.Body)
				if _ = response.Body.Close(); response.StatusCode == code && strings.Contains(string(answer), words) {
					return
				}
			}
			select {
			case <-ended:
				t.Fatalf("the dashboard ended: %v", failure)
			case <-giveUp:
				t.Fatalf("/readyz never gave %d with %q", code, words)
			case <-time.After(10 * time.Millisecond):
			}
		}
	}
	await(http.StatusServiceUnavailable, "(Nova dev) and home speaks protocol")
	home.ahead.Store(0)
	await(http.StatusOK, "ok")
}
