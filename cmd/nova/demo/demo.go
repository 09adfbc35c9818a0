// Package demo runs the household of `nova up --demo` for one visitor, who is signed in already.
// It decides nothing: cmd/nova-demo compiles it for a browser, and every rule stays where it is.
package demo

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"time"

	"github.com/coder/websocket"
	"google.golang.org/grpc"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/internal/simhouse"
)

//go:embed household.yaml
var manifests []byte

// Demo is a running household, and the visitor's way to its dashboard.
type Demo struct {
	host      *host.Host
	house     *simhouse.House
	stopHouse func()
	// browser holds the visitor's cookies.
	browser *http.Client
}

// Start returns once the house is imported and the visitor is signed in. The house keeps the
// visitor's time, or UTC when timeZone is not a known IANA name.
func Start(ctx context.Context, dataDir, timeZone string) (*Demo, error) {
	location, err := time.LoadLocation(timeZone)
	if err != nil {
		location = time.UTC
	}
	home := simhouse.Furnished()
	home.TimeZone = location.String()
	jar, _ := cookiejar.New(nil) // It cannot fail.
	// With no dialler of its own, a transport in a browser would use the browser's network.
	transport := &http.Transport{DialContext: new(net.Dialer).DialContext, DisableCompression: true}
	d := &Demo{house: simhouse.New(home), browser: &http.Client{Jar: jar, Transport: transport}}

	options := host.Options{DataDir: dataDir, ConfigDir: filepath.Join(dataDir, "manifests"), Listen: "127.0.0.1:0", NoSpeech: true, Demo: true}
	if err := os.MkdirAll(options.ConfigDir, 0o700); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(options.ConfigDir, "household.yaml"), manifests, 0o600); err != nil {
		return nil, err
	}
	if d.stopHouse, err = options.Simulate(d.house); err != nil {
		return nil, err
	}
	if d.host, err = host.Start(ctx, options); err != nil {
		d.stopHouse()
		return nil, err
	}
	if err = d.host.Settle(ctx); err == nil {
		err = d.signIn(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

// signIn opens the link that `nova up` would have printed.
func (d *Demo) signIn(ctx context.Context) error {
	link, err := identityv1.NewIdentityServiceClient(d.host.Home).CreateLoginLink(ctx, &identityv1.CreateLoginLinkRequest{}, grpc.WaitForReady(true))
	if err != nil {
		return fmt.Errorf("make a login link: %w", err)
	}
	body, _ := json.Marshal(map[string]string{"token": link.GetToken()})
	response, err := d.Request(ctx, http.MethodPost, "api/v1/login", http.Header{"Content-Type": {"application/json"}}, body)
	if err != nil {
		return fmt.Errorf("sign in: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		refusal, _ := io.ReadAll(response.Body)
		return fmt.Errorf("sign in: %s: %s", response.Status, refusal)
	}
	return nil
}

// Request asks the dashboard for a route such as "api/v1/status", as the visitor.
func (d *Demo) Request(ctx context.Context, method, route string, header http.Header, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, d.host.Addresses.Page+"/"+route, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, header)
	return d.browser.Do(request)
}

// Socket opens one of the dashboard's WebSockets, as the visitor.
func (d *Demo) Socket(ctx context.Context, route string) (*websocket.Conn, error) {
	socket, _, err := websocket.Dial(ctx, d.host.Addresses.Page+"/"+route, &websocket.DialOptions{HTTPClient: d.browser}) //nolint:bodyclose // Dial closes it.
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(-1) // A browser has none.
	return socket, nil
}

// Close stops the household, and returns the failure that stopped it first, if one did.
func (d *Demo) Close() error {
	defer d.stopHouse()
	return d.host.Close()
}
