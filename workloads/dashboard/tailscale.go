package dashboard

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"mime"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"nova.home.arpa/nova/internal/rpc"
)

// ListenForTailscale refuses an address that anything off this host could reach, since whoever
// reaches it can claim to be anyone.
func ListenForTailscale(address string) (net.Listener, error) {
	if path, isSocket := strings.CutPrefix(address, "unix:"); isSocket && filepath.IsAbs(path) {
		return listenOnSocket(path)
	}
	if parsed, err := netip.ParseAddrPort(address); err != nil || !parsed.Addr().IsLoopback() {
		return nil, fmt.Errorf("--tailscale-listen is %q, but only Tailscale's proxy may reach it; give a socket such as unix:/run/nova/tailscale.sock, or a loopback address such as 127.0.0.1:8481", address)
	}
	return rpc.Listen(address, "--tailscale-listen")
}

func listenOnSocket(path string) (net.Listener, error) {
	if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeSocket {
		if live, err := net.Dial("unix", path); err == nil {
			_ = live.Close()
		} else {
			_ = os.Remove(path) // A Nova that was killed left it.
		}
	}
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, fmt.Errorf("--tailscale-listen: %w; name a new file in a folder that Nova may write to", err)
	}
	if err := os.Chmod(path, 0o600); err != nil {
		_ = listener.Close()
		return nil, fmt.Errorf("--tailscale-listen: %w", err)
	}
	return listener, nil
}

type tailscaleKey struct{}

// tailscaleLogin is empty except on the listener for Tailscale's proxy.
func tailscaleLogin(ctx context.Context) string {
	login, _ := ctx.Value(tailscaleKey{}).(string)
	return login
}

// trustTailscale believes what Tailscale's proxy says of each request.
func trustTailscale(next http.Handler, onSocket bool) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var login string
		// A web page open on this host can point its own name at a loopback port, but not a tailnet's.
		if onSocket || strings.HasSuffix((&url.URL{Host: r.Host}).Hostname(), ".ts.net") {
			login, _ = new(mime.WordDecoder).DecodeHeader(r.Header.Get("Tailscale-User-Login"))
		}
		r = r.WithContext(context.WithValue(r.Context(), tailscaleKey{}, strings.ToValidUTF8(login, "")))
		if onSocket {
			// The origin checks need the name that the browser used, which a socket's proxy need not keep as Host.
			r.Host = cmp.Or(r.Header.Get("X-Forwarded-Host"), r.Host)
		}
		next.ServeHTTP(w, r)
	})
}
