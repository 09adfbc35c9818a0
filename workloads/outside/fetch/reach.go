package fetch

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/net/publicsuffix"
)

const dialTimeout = 15 * time.Second

// sameProvider reports whether a password meant for start may go to next. iCloud keeps each
// account on a numbered host beside the one that people know.
func sameProvider(start, next *url.URL) bool {
	from, to := strings.ToLower(start.Hostname()), strings.ToLower(next.Hostname())
	if next.Scheme != "https" {
		return next.Scheme == start.Scheme && from == to && cmp.Or(start.Port(), "80") == cmp.Or(next.Port(), "80")
	}
	if from == to {
		return true
	}
	// A public suffix is where strangers are neighbours, as under co.uk or duckdns.org.
	provider, err := publicsuffix.EffectiveTLDPlusOne(from)
	return err == nil && net.ParseIP(from) == nil && (to == provider || strings.HasSuffix(to, "."+provider))
}

// forbidden says why Nova does not connect to a host, in words that follow its name.
type forbidden string

func (f forbidden) Error() string { return string(f) }

// reach keeps a server on the internet from pointing Nova at something in the house.
type reach struct {
	start string
	// inClear is whether a password would travel unencrypted.
	inClear bool
	// Where start turned out to be. Its name may resolve elsewhere the next time.
	startedInside, startedOutside atomic.Bool
}

var tailnet = netip.MustParsePrefix("100.64.0.0/10")

func inside(ip netip.Addr) bool {
	return !ip.IsGlobalUnicast() || ip.IsPrivate() || tailnet.Contains(ip)
}

// admit judges the address to which a name resolved, since a name can resolve to anything.
func (r *reach) admit(host string, ip netip.Addr) error {
	switch ip = ip.Unmap(); {
	case ip.IsLinkLocalUnicast():
		return forbidden("has a link-local address, which Nova never calls")
	case r.inClear && !inside(ip):
		return forbidden("is on the internet, where a password needs https://")
	case inside(ip) && (r.startedOutside.Load() || !strings.EqualFold(host, r.start) && !r.startedInside.Load()):
		return forbidden("is inside the house, and a server on the internet may not point there")
	}
	return nil
}

func (r *reach) dial(ctx context.Context, network, address string) (net.Conn, error) {
	host, _, _ := net.SplitHostPort(address) // The transport joined them.
	dialer := net.Dialer{Timeout: dialTimeout, Control: func(_, resolved string, _ syscall.RawConn) error {
		to, err := netip.ParseAddrPort(resolved)
		if err != nil {
			return err
		}
		return r.admit(host, to.Addr())
	}}
	conn, err := dialer.DialContext(ctx, network, address)
	if err == nil && strings.EqualFold(host, r.start) {
		if inside(conn.RemoteAddr().(*net.TCPAddr).AddrPort().Addr().Unmap()) {
			r.startedInside.Store(true)
		} else {
			r.startedOutside.Store(true)
		}
	}
	return conn, err
}
