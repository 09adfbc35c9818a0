package pairing

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"

	pairingv1 "nova.home.arpa/nova/api/proto/nova/pairing/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

// issue makes a certificate, and records that only it and those with the kept serial numbers now
// hold the name. The caller holds the lock.
func (s *Service) issue(name string, kept ...string) (*pairingv1.Credentials, error) {
	if !s.Declared(name) {
		return nil, undeclared(name)
	}
	bundle, err := s.Authority.Issue(pki.Identity{Household: s.Credentials.Identity().Household, Role: pki.Satellite, Name: name}, time.Now())
	if err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(bundle.Cert, bundle.Key)
	if err == nil {
		err = os.MkdirAll(s.Dir, 0o700)
	}
	if err == nil {
		serials := strings.Join(append(kept, pair.Leaf.SerialNumber.String()), "\n")
		err = renameio.WriteFile(filepath.Join(s.Dir, name), []byte(serials+"\n"), 0o600)
	}
	if err != nil {
		return nil, fmt.Errorf("record the certificate on Nova's host: %w", err)
	}
	return &pairingv1.Credentials{Certificate: bundle.Cert, Key: bundle.Key, Authority: bundle.Authority}, nil
}

// holder returns the calling satellite's serial number, unless another has paired under its name since.
func (s *Service) holder(ctx context.Context) (string, error) {
	name, serial := rpc.Caller(ctx).Name, connectionOf(ctx).VerifiedChains[0][0].SerialNumber.String()
	recorded, err := os.ReadFile(filepath.Join(s.Dir, name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		// Nothing has paired under the name, so the owner issued this certificate by other means.
	case err != nil:
		return "", err
	case !slices.Contains(strings.Fields(string(recorded)), serial):
		return "", status.Errorf(codes.PermissionDenied, "another satellite has been paired as %q; run nova pair to give this one a name", name)
	}
	return serial, nil
}

// RefuseReplaced is for turn's server. It turns away a satellite whose name was paired again.
func (s *Service) RefuseReplaced(server any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, next grpc.StreamHandler) error {
	if rpc.Caller(stream.Context()).Role == pki.Satellite {
		if _, err := s.holder(stream.Context()); err != nil {
			return err
		}
	}
	return next(server, stream)
}

func connectionOf(ctx context.Context) tls.ConnectionState {
	from, _ := peer.FromContext(ctx)
	return from.AuthInfo.(credentials.TLSInfo).State
}
