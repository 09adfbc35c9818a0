// Package paired gets a satellite's credentials from Nova for a one-time code, keeps them, and renews them.
package paired

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	pairingv1 "nova.home.arpa/nova/api/proto/nova/pairing/v1"
	"nova.home.arpa/nova/internal/paircode"
	"nova.home.arpa/nova/internal/pki"
)

const (
	callLimit = 20 * time.Second
	// checkInterval is short against the four months that a renewal has.
	checkInterval = time.Hour
	remedy        = "run nova pair on Nova's host, and here the command that it prints"
)

// Pairing is kept as one file, so that a power cut cannot part a certificate from its key.
type Pairing struct {
	Address     string     `json:"address"`
	Credentials pki.Bundle `json:"credentials"`
}

func file(dir string) string { return filepath.Join(dir, "pairing.json") }

// Load reads the pairing that is kept in dir.
func Load(dir string) (Pairing, error) {
	var kept Pairing
	content, err := os.ReadFile(file(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return kept, fmt.Errorf("%s holds no pairing: %s", dir, remedy)
	}
	if err == nil {
		err = json.Unmarshal(content, &kept)
	}
	if err != nil {
		return kept, fmt.Errorf("read %s: %w; %s", file(dir), err, remedy)
	}
	return kept, nil
}

// Credentials follow what is kept in dir, through each renewal.
func Credentials(dir string) (*pki.Credentials, error) {
	return pki.FromSource(func() (pki.Bundle, error) {
		kept, err := Load(dir)
		return kept.Credentials, err
	})
}

// keep replaces the pairing with what fetch gives. It finds out first whether it can, so as not to waste a code.
func keep(dir, address string, fetch func() (*pairingv1.Credentials, error)) error {
	var pending *renameio.PendingFile
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		pending, err = renameio.NewPendingFile(file(dir), renameio.WithTempDir(dir), renameio.WithStaticPermissions(0o600))
	}
	if err != nil {
		return fmt.Errorf("%w: name a directory that you can write to with --state", err)
	}
	defer func() { _ = pending.Cleanup() }()
	issued, err := fetch()
	if err != nil {
		return err
	}
	bundle := pki.Bundle{Cert: issued.GetCertificate(), Key: issued.GetKey(), Authority: issued.GetAuthority()}
	if err := json.NewEncoder(pending).Encode(Pairing{address, bundle}); err != nil {
		return err
	}
	return pending.CloseAtomicallyReplace()
}

// Pair spends a code at the Nova at address, and returns the Satellite's name. A failure leaves an
// earlier pairing as it was.
func Pair(ctx context.Context, dir, address string, code paircode.Code) (name string, err error) {
	err = keep(dir, address, func() (*pairingv1.Credentials, error) {
		response, err := exchange(ctx, address, code)
		name = response.GetSatellite()
		return response.GetCredentials(), err
	})
	return name, err
}

// exchange shakes hands itself, because the proof must be made for the very connection that carries it.
func exchange(ctx context.Context, address string, code paircode.Code) (*pairingv1.PairResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	raw, err := paircode.Connect(ctx, address)
	if err != nil {
		return nil, fmt.Errorf("%w: check the address, that nova up is running with --satellite-listen, and any firewall", err)
	}
	defer raw.Close()
	secured := tls.Client(raw, &tls.Config{
		MinVersion: tls.VersionTLS13, NextProtos: []string{"h2"},
		InsecureSkipVerify: true, //nolint:gosec // Nova's proof of the code stands in for its certificate.
	})
	if err := secured.HandshakeContext(ctx); err != nil {
		return nil, fmt.Errorf("%s does not offer pairing (%w): use the address that nova pair printed", address, err)
	}
	proof, err := code.Proof(paircode.Satellite, secured.ConnectionState())
	if err != nil {
		return nil, err
	}
	conn, err := grpc.NewClient("passthrough:///"+address, grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(context.Context, string) (net.Conn, error) { return secured, nil }))
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	response, err := pairingv1.NewPairingServiceClient(conn).Pair(ctx, &pairingv1.PairRequest{Proof: proof})
	if err != nil {
		return nil, err
	}
	if !code.Proves(response.GetProof(), paircode.Nova, secured.ConnectionState()) {
		return nil, fmt.Errorf("%s does not know the code, so it is not your Nova: check the address", address)
	}
	return response, nil
}

// StayCertified renews the certificate in dir whenever it is due, until ctx ends.
func StayCertified(ctx context.Context, dir, address string) {
	for {
		if err := RenewIfDue(ctx, dir, address, time.Now()); err != nil && ctx.Err() == nil {
			slog.Warn("the certificate was not renewed; trying again in an hour", "problem", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(checkInterval):
		}
	}
}

// RenewIfDue replaces a certificate that has lived two thirds of its life.
func RenewIfDue(ctx context.Context, dir, address string, now time.Time) error {
	kept, err := Load(dir)
	if err != nil || now.Before(kept.Credentials.RenewAt()) {
		return err
	}
	if pair, err := tls.X509KeyPair(kept.Credentials.Cert, kept.Credentials.Key); err == nil && now.After(pair.Leaf.NotAfter) {
		return fmt.Errorf("it expired on %s: %s", pair.Leaf.NotAfter.Format(time.DateOnly), remedy)
	}
	own, err := Credentials(dir)
	if err != nil {
		return err
	}
	conn, err := paircode.Dial(address, own)
	if err != nil {
		return err
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	return keep(dir, kept.Address, func() (*pairingv1.Credentials, error) {
		response, err := pairingv1.NewPairingServiceClient(conn).Renew(ctx, &pairingv1.RenewRequest{}, grpc.WaitForReady(true))
		return response.GetCredentials(), err
	})
}
