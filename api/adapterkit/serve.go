package adapterkit

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"

	adapterv1 "nova.home.arpa/nova/api/proto/nova/adapter/v1"
)

// The environment variables by which an adapter is set up.
const (
	// EnvListen is the host:port to serve on.
	EnvListen = "NOVA_ADAPTER_LISTEN"
	// EnvTLS is the folder with tls.crt, tls.key and ca.crt.
	EnvTLS = "NOVA_ADAPTER_TLS"
	// EnvConfig is the JSON file with its settings.
	EnvConfig = "NOVA_ADAPTER_CONFIG"
	// EnvSecrets is the folder that holds each Secret as NAME/KEY.
	EnvSecrets = "NOVA_ADAPTER_SECRETS" //nolint:gosec // It is the name of a variable.
)

// ReadConfig decodes the adapter's settings. Without any it leaves into as it is.
func ReadConfig(into any) error {
	path := os.Getenv(EnvConfig)
	if path == "" {
		return nil
	}
	content, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, into)
	}
	if err != nil {
		return fmt.Errorf("read the settings: %w", err)
	}
	return nil
}

// SecretFile is where a Secret's value is. Read it at each use, since it may be replaced.
func SecretFile(name, key string) string { return filepath.Join(os.Getenv(EnvSecrets), name, key) }

// Run serves where the environment says, until ctx ends.
func (a *Adapter) Run(ctx context.Context) error {
	address, tlsDir := os.Getenv(EnvListen), os.Getenv(EnvTLS)
	if address == "" || tlsDir == "" {
		return fmt.Errorf("%s and %s are not set; let Nova start this, or try it with nova adapter check", EnvListen, EnvTLS)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return err
	}
	return Serve(ctx, a, listener, tlsDir)
}

// Serve admits the household's home alone, until ctx ends. It closes the listener.
func Serve(ctx context.Context, service adapterv1.AdapterServiceServer, listener net.Listener, tlsDir string) error {
	defer listener.Close()
	if _, err := forHome(tlsDir); err != nil {
		return err
	}
	server := grpc.NewServer(grpc.WaitForHandlers(true), grpc.Creds(credentials.NewTLS(&tls.Config{
		MinVersion: tls.VersionTLS13,
		// Reading the files at each handshake lets a certificate be renewed without a restart.
		GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) { return forHome(tlsDir) },
	})))
	adapterv1.RegisterAdapterServiceServer(server, service)
	defer server.Stop()
	defer context.AfterFunc(ctx, server.Stop)()
	if err := server.Serve(listener); !errors.Is(err, grpc.ErrServerStopped) {
		return err
	}
	return nil
}

func forHome(dir string) (*tls.Config, error) {
	own, err := tls.LoadX509KeyPair(filepath.Join(dir, "tls.crt"), filepath.Join(dir, "tls.key"))
	if err != nil {
		return nil, fmt.Errorf("read the certificate in %s: %w", dir, err)
	}
	authority, err := os.ReadFile(filepath.Join(dir, "ca.crt"))
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(authority) || len(own.Leaf.URIs) == 0 {
		return nil, fmt.Errorf("%s holds no certificates of Nova's", dir)
	}
	home := "nova://" + own.Leaf.URIs[0].Host + "/home"
	return &tls.Config{
		MinVersion: tls.VersionTLS13, Certificates: []tls.Certificate{own}, ClientCAs: roots, ClientAuth: tls.RequireAndVerifyClientCert,
		// The authority signs for satellites and other adapters too, which must not get around the gate.
		VerifyConnection: func(state tls.ConnectionState) error {
			if names := state.PeerCertificates[0].URIs; len(names) != 1 || names[0].String() != home {
				return errors.New("only " + home + " may call")
			}
			return nil
		},
	}, nil
}
