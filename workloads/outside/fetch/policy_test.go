package fetch

import (
	"errors"
	"net/http"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
)

func TestATokenInClearStaysInTheHouse(t *testing.T) {
	policy := Policy{Allowed: []string{"nas.lan"}, InClear: true}
	for to, want := range map[string]error{"203.0.113.5:80": errInClear, "192.168.1.5:80": nil} {
		if got := policy.Admit("nas.lan", netip.MustParseAddrPort(to)); !errors.Is(got, want) {
			t.Errorf("%s: got %v, want %v", to, got, want)
		}
	}
}

// Admit only judges an address: none of these is dialled.
func TestWhatThePolicyAdmits(t *testing.T) {
	for _, c := range []struct {
		allowed, to string
		want        error
	}{
		{"", "203.0.113.5:443", nil},
		{"", "[2001:db8::5]:443", nil},
		{"", "[64:ff9b::203.0.113.5]:443", nil},
		{"", "10.1.2.3:80", errNotListed},
		{"", "172.16.0.1:80", errNotListed},
		{"", "192.168.1.5:80", errNotListed},
		{"", "127.8.0.1:80", errNotListed},
		{"", "0.0.0.0:80", errNotListed},
		{"", "0.1.2.3:80", errNotListed},
		{"", "100.64.0.5:80", errNotListed},
		{"", "198.18.0.1:80", errNotListed},
		{"", "224.0.0.251:80", errNotListed},
		{"", "255.255.255.255:80", errNotListed},
		{"", "[::1]:80", errNotListed},
		{"", "[::]:80", errNotListed},
		{"", "[fd00::5]:80", errNotListed},
		{"", "[fec0::5]:80", errNotListed},
		{"", "[::ffff:192.168.1.5]:80", errNotListed},
		{"", "[::192.168.1.5]:80", errNotListed},
		{"", "[64:ff9b::192.168.1.5]:80", errNotListed},
		{"", "[2002:c0a8:105::]:80", errNotListed},
		{"", "169.254.7.7:80", errLinkLocal},
		{"", "[fe80::7%eth0]:80", errLinkLocal},
		{"192.168.1.5", "192.168.1.5:80", nil},
		{"192.168.1.5", "192.168.1.6:80", errNotListed},
		{"192.168.1.5:8080", "192.168.1.5:8080", nil},
		{"192.168.1.5:8080", "192.168.1.5:8123", errNotListed},
		{"192.168.1.0/24", "[::ffff:192.168.1.5]:80", nil},
		{"fd00::5", "[fd00::5]:80", nil},
		{"[fd00::5]:80", "[fd00::5]:80", nil},
		{"fd00::/8", "[fd00::5]:80", nil},
		{"NAS.lan", "192.168.1.5:80", nil},
		{"nas.lan:81", "192.168.1.5:80", errNotListed},
		{"other.lan", "192.168.1.5:80", errNotListed},
		{"nas.lan 0.0.0.0/0", "169.254.7.7:80", errLinkLocal},
		{"169.254.7.7", "169.254.7.7:80", nil},
	} {
		if got := (Policy{Allowed: strings.Fields(c.allowed)}).Admit("nas.lan", netip.MustParseAddrPort(c.to)); !errors.Is(got, c.want) {
			t.Errorf("%s, with %q allowed: got %v, want %v", c.to, c.allowed, got, c.want)
		}
	}
}

func TestTheClientConnectsOnlyWhereItMayEvenAfterARedirect(t *testing.T) {
	var calls atomic.Int32
	inner := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		if calls.Add(1); r.Referer() != "" {
			t.Errorf("the second server was told %q", r.Referer())
		}
	})
	outer := serve(t, http.RedirectHandler(inner.URL+"/private-key", http.StatusFound).ServeHTTP)
	get := func(address string, allowed ...string) error {
		client := Policy{Allowed: allowed}.Client()
		defer client.CloseIdleConnections()
		response, err := client.Get(address)
		if err != nil {
			return Explain("start", err)
		}
		return response.Body.Close()
	}
	for name, err := range map[string]error{
		"by address":       get(inner.URL),
		"by name":          get(strings.Replace(inner.URL, "127.0.0.1", "localhost", 1)),
		"after a redirect": get(outer.URL, outer.Listener.Addr().String()),
	} {
		if !Refused(err) || !strings.Contains(err.Error(), "allowedAddresses") || strings.Contains(err.Error(), "private-key") || calls.Load() != 0 {
			t.Errorf("%s: got %v and %d calls, want a refusal and none", name, err, calls.Load())
		}
	}
	if err := get(outer.URL+"/private-key", "127.0.0.1"); err != nil || calls.Load() != 1 {
		t.Errorf("once listed: got %v and %d calls", err, calls.Load())
	}
}
