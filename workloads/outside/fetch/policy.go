package fetch

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	errNotListed = forbidden("has a private address, which Nova calls only if the Household lists it in spec.outside.allowedAddresses")
	errLinkLocal = forbidden("has a link-local address, which Nova calls only if the Household lists that very address in spec.outside.allowedAddresses")
	errInClear   = forbidden("is on the internet, where a token needs https://")
	errDowngrade = forbidden("redirects from https to http")
	errEndless   = forbidden("redirects without end")
)

var (
	// special networks are not the internet, though netip takes them for global.
	special = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("192.0.0.0/24"), netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("240.0.0.0/4"),
		netip.MustParsePrefix("2001::/32"), netip.MustParsePrefix("2002::/16"), // Teredo and 6to4 tunnel to any IPv4 address.
	}
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	nat64      = netip.MustParsePrefix("64:ff9b::/96")
)

// Policy keeps requests on the internet, but for the addresses that the owner lists.
type Policy struct {
	// Allowed is the Household's outside.allowedAddresses.
	Allowed []string
	// InClear says that a token would travel unencrypted, so that only what is listed may be called.
	InClear bool
}

// Admit judges the address to which a host's name resolved. Its error is words that follow the name.
func (p Policy) Admit(host string, to netip.AddrPort) error {
	ip := to.Addr().Unmap().WithZone("")
	if nat64.Contains(ip) {
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	if !inside(ip) && (ip.Is4() || globalIPv6.Contains(ip)) && !slices.ContainsFunc(special, func(n netip.Prefix) bool { return n.Contains(ip) }) {
		if p.InClear {
			return errInClear
		}
		return nil
	}
	// A cloud hands out its credentials at a link-local address, so no name or network opens one.
	linkLocal := ip.IsLinkLocalUnicast()
	for _, entry := range p.Allowed {
		if name, port, err := net.SplitHostPort(entry); err == nil {
			if entry = name; port != strconv.Itoa(int(to.Port())) {
				continue
			}
		}
		if listed, err := netip.ParseAddr(strings.Trim(entry, "[]")); err == nil && listed.Unmap() == ip {
			return nil
		}
		if network, err := netip.ParsePrefix(entry); !linkLocal && (err == nil && network.Contains(ip) || strings.EqualFold(entry, strings.TrimSuffix(host, "."))) {
			return nil
		}
	}
	if linkLocal {
		return errLinkLocal
	}
	return errNotListed
}

// Dial judges each address as it is connected to, so that neither a redirect nor a name that
// resolves anew gets round the policy.
func (p Policy) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	dialer := net.Dialer{Timeout: dialTimeout, Control: func(_, resolved string, _ syscall.RawConn) error {
		to, err := netip.ParseAddrPort(resolved)
		if err != nil {
			return err
		}
		return p.Admit(host, to)
	}}
	return dialer.DialContext(ctx, network, address)
}

// Client keeps to the policy, and uses no proxy, which would connect in its place. It has no
// timeout, so bound each request by its context. CloseIdleConnections ends its connections.
func (p Policy) Client() *http.Client {
	return &http.Client{
		Transport: &http.Transport{DialContext: p.Dial, ForceAttemptHTTP2: true, TLSHandshakeTimeout: dialTimeout, IdleConnTimeout: time.Minute},
		CheckRedirect: func(next *http.Request, before []*http.Request) error {
			// The address that was left may hold a secret.
			next.Header.Del("Referer")
			switch {
			case len(before) >= maxRedirects:
				return errEndless
			case before[len(before)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
				return errDowngrade
			}
			return nil
		},
	}
}

// Refused reports whether the policy stopped a request, which trying again will not help.
func Refused(err error) bool {
	_, refused := errors.AsType[forbidden](err)
	return refused
}

// Explain words a client's error for the householder, with no more of an address than its host:
// the one that failed, where the error tells, and else the one given.
func Explain(host string, err error) error {
	if failed, known := errors.AsType[*url.Error](err); known {
		err = failed.Err
		if address, bad := url.Parse(failed.URL); bad == nil && address.Host != "" && !errors.Is(err, errDowngrade) {
			host = address.Hostname()
		}
	}
	return explain(host, err)
}
