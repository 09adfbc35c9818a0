package wire

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

const (
	dialTimeout = 10 * time.Second
	// maxFrame holds the states of 20,000 entities many times over.
	maxFrame = 256 << 20
	path     = "/api/websocket"
)

// ErrTokenRefused means that Home Assistant answered, and does not accept the token.
var ErrTokenRefused = errors.New("the access token was refused")

// Dial connects and logs in. Its errors name their cause and remedy. A nil client is the default.
func Dial(ctx context.Context, client *http.Client, address, token string) (*Conn, error) {
	base, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	socket, response, err := websocket.Dial(ctx, base.String()+path, &websocket.DialOptions{HTTPClient: cmp.Or(client, defaultClient)}) //nolint:bodyclose // Dial closes it.
	if err != nil {
		return nil, explain(base.Redacted(), response, err)
	}
	if err := logIn(ctx, socket, token); err != nil {
		_ = socket.CloseNow()
		return nil, fmt.Errorf("log in to Home Assistant at %s: %w", base.Redacted(), err)
	}
	socket.SetReadLimit(maxFrame)
	c := &Conn{socket: socket, events: make(chan Event, maxEvents), done: make(chan struct{})}
	go func() {
		defer close(c.done)
		c.err = c.read()
		_ = socket.CloseNow()
	}()
	if err := c.Call(ctx, "supported_features", Fields{"features": Fields{"coalesce_messages": 1}}, nil); err != nil {
		c.Close()
		return nil, fmt.Errorf("greet Home Assistant at %s: %w; check that it is running and up to date", base.Redacted(), err)
	}
	return c, nil
}

func parseAddress(address string) (*url.URL, error) {
	base, err := url.Parse(strings.TrimSpace(address))
	if err == nil && base.Host != "" {
		switch base.Scheme {
		case "http", "https", "ws", "wss":
			base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), path)
			base.RawQuery, base.Fragment = "", ""
			return base, nil
		}
	}
	return nil, fmt.Errorf("%q is not an address for Home Assistant; write one like http://homeassistant.local:8123", address)
}

func explain(address string, response *http.Response, err error) error {
	if inner, wrapped := errors.AsType[*url.Error](err); wrapped {
		err = inner.Err
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case untrusted:
		return fmt.Errorf("cannot trust Home Assistant at %s (%w); use the name on its certificate, or put its authority in SSL_CERT_FILE", address, err)
	case response == nil:
		return fmt.Errorf("cannot reach Home Assistant at %s (%w); check that it is running and that the address is right", address, err)
	case response.StatusCode >= http.StatusInternalServerError:
		return fmt.Errorf("cannot reach Home Assistant at %s (%s); it may be restarting, so check that it is running", address, response.Status)
	case response.StatusCode == http.StatusForbidden:
		return fmt.Errorf("cannot enter Home Assistant at %s (%s); look for this host in its ip_bans.yaml, or in its proxy's rules", address, response.Status)
	default:
		return fmt.Errorf("found no Home Assistant API at %s (%s); give its address without a page, and let any proxy pass WebSockets", address, response.Status)
	}
}

func logIn(ctx context.Context, socket *websocket.Conn, token string) error {
	var greeting, verdict message
	if err := wsjson.Read(ctx, socket, &greeting); err != nil || greeting.Type != "auth_required" {
		return errors.New("it did not ask for a token; check that the address is Home Assistant's")
	}
	err := wsjson.Write(ctx, socket, Fields{"type": "auth", "access_token": token})
	if err == nil {
		err = wsjson.Read(ctx, socket, &verdict)
	}
	switch {
	case err != nil:
		return fmt.Errorf("%w; check that it is running", err)
	case verdict.Type != "auth_ok":
		return fmt.Errorf("%w; create a long-lived access token under Profile, Security in Home Assistant, and save it as Nova's token", ErrTokenRefused)
	}
	return nil
}
