package wire

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"strings"
)

// defaultClient also reaches homeassistant.local. Such names are multicast DNS, which the C library
// resolves and a program without cgo does not.
var defaultClient = func() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	// The default transport has no dialler in a browser, where the demo runs this.
	dial := (&net.Dialer{Timeout: dialTimeout}).DialContext
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		if host, port, _ := net.SplitHostPort(address); strings.HasSuffix(host, ".local") && !strings.Contains(host, ".svc.") {
			found, _ := exec.CommandContext(ctx, "getent", "ahostsv4", "--", host).Output() // It fails with nothing to say.
			ip, _, _ := strings.Cut(string(found), " ")
			if ip == "" {
				return nil, fmt.Errorf("this host cannot find %s: install libnss-mdns, or use an IP address, as a pod must", host)
			}
			address = net.JoinHostPort(ip, port)
		}
		return dial(ctx, network, address)
	}
	return &http.Client{Transport: transport}
}()
