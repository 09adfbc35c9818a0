// Package paircode is what Nova and a satellite share in order to pair: the one-time code, the proof
// of knowing it, and the way to the service.
package paircode

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"fmt"
	"net"
	"strings"
	"unicode"

	"google.golang.org/grpc"

	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

const (
	// alphabet is Crockford's base 32, which has no two characters that look alike.
	alphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	// length gives 80 bits. An impostor gets a proof to test guesses against, so a short code would not do.
	length = 16
)

// Code is a one-time code, without its hyphens.
type Code string

// New makes a random code.
func New() Code {
	code := make([]byte, length)
	rand.Read(code)
	for i, random := range code {
		code[i] = alphabet[int(random)%len(alphabet)]
	}
	return Code(code)
}

var lookAlikes = strings.NewReplacer("O", "0", "I", "1", "L", "1")

// Parse reads a code as someone may type it: in either case, and with any dashes or spaces.
func Parse(typed string) (Code, error) {
	groups := strings.FieldsFunc(typed, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Dash, r) })
	code := lookAlikes.Replace(strings.ToUpper(strings.Join(groups, "")))
	if len(code) != length || strings.Trim(code, alphabet) != "" {
		return "", fmt.Errorf("that is not a pairing code: copy all %d letters and digits that nova pair printed", length)
	}
	return Code(code), nil
}

// String groups the code for reading.
func (c Code) String() string { return string(c[:4] + "-" + c[4:8] + "-" + c[8:12] + "-" + c[12:]) }

// Side is who gives a proof.
type Side string

// The sides' proofs differ, so that neither can be handed back as the other.
const (
	Satellite Side = "satellite"
	Nova      Side = "nova"
)

// Proof shows that a side knows the code. It holds for this connection alone, so it cannot be relayed.
func (c Code) Proof(side Side, connection tls.ConnectionState) ([]byte, error) {
	binding, err := connection.ExportKeyingMaterial("EXPORTER-nova-pairing-"+string(side), nil, sha256.Size)
	if err != nil {
		return nil, fmt.Errorf("bind the code to the connection: %w", err)
	}
	mac := hmac.New(sha256.New, []byte(c))
	mac.Write(binding)
	return mac.Sum(nil), nil
}

// Proves reports whether proof is that side's.
func (c Code) Proves(proof []byte, side Side, connection tls.ConnectionState) bool {
	want, err := c.Proof(side, connection)
	return err == nil && hmac.Equal(proof, want)
}

// Preamble is the first byte of a connection to the pairing service. No TLS record starts with it.
const Preamble = 'P'

// Connect opens a connection to the pairing service on the satellites' port, ready for TLS.
func Connect(ctx context.Context, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	if _, err := conn.Write([]byte{Preamble}); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// Dial reaches the pairing service for a caller that has a certificate.
func Dial(address string, own *pki.Credentials) (*grpc.ClientConn, error) {
	return rpc.Dial(address, own, pki.Turn, grpc.WithContextDialer(Connect))
}
