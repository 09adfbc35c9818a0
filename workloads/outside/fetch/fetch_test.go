package fetch

import (
	"compress/gzip"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
)

func parse(address string) *url.URL {
	parsed, err := url.Parse(address)
	if err != nil {
		panic(err)
	}
	return parsed
}

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

// outcome is the body, or else the error.
func outcome(t *testing.T, address string, login *url.Userinfo) string {
	errand := &Errand{Start: parse(address), Login: login}
	defer errand.Close()
	body, _, err := errand.Do(t.Context(), "PROPFIND", errand.Start, http.Header{}, "question")
	if err != nil {
		return err.Error()
	}
	return string(body)
}

func TestARedirectKeepsTheMethodTheBodyAndTheLogin(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/dav/" {
			http.Redirect(w, r, "/dav/", http.StatusMovedPermanently)
			return
		}
		user, password, _ := r.BasicAuth()
		body, _ := io.ReadAll(r.Body)
		fmt.Fprint(w, strings.Join([]string{r.Method, string(body), user, password}, " "))
	})
	if got := outcome(t, server.URL, url.UserPassword("sam", "pä:ss")); got != "PROPFIND question sam pä:ss" {
		t.Errorf("the server saw %q", got)
	}
}

func TestOnlyAnErrandWithNoPasswordFollowsToAnotherServer(t *testing.T) {
	var calls atomic.Int32
	other := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "call ", calls.Add(1)) })
	first := serve(t, http.RedirectHandler(other.URL, http.StatusFound).ServeHTTP)
	if got := outcome(t, first.URL, url.UserPassword("sam", "secret")); !strings.Contains(got, "will not send the password there") {
		t.Errorf("with a password: %q", got)
	}
	if got := outcome(t, first.URL, nil); got != "call 1" {
		t.Errorf("without one: %q, want the other server's first call", got)
	}
}

func TestTroubleIsNamedWithoutTheSecretPartOfTheAddress(t *testing.T) {
	untrusted := httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	for want, server := range map[string]*httptest.Server{
		"the certificate of 127.0.0.1 is not trusted": untrusted,
		"127.0.0.1 answered 404 Not Found":            serve(t, http.NotFound),
		"127.0.0.1 redirects without end":             serve(t, http.RedirectHandler("/private-key", http.StatusFound).ServeHTTP),
		"127.0.0.1 cannot be reached":                 serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }),
		"127.0.0.1 sends more than 32 MiB": serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			defer packed.Close()
			_, _ = packed.Write(make([]byte, MaxBytes+1))
		}),
	} {
		if got := outcome(t, server.URL+"/private-key/basic.ics", nil); !strings.HasPrefix(got, want) || strings.Contains(got, "private-key") {
			t.Errorf("got %.200q, want %q", got, want)
		}
	}
}

func TestWhereAPasswordMayFollow(t *testing.T) {
	for _, c := range []struct {
		start, next string
		want        bool
	}{
		{"https://caldav.example.com", "https://P42-caldav.example.com:443/1/", true},
		{"http://nas.example", "https://nas.example", true},
		{"http://nas.example", "http://nas.example:80/dav", true},
		{"http://nas.example", "http://nas.example:81", false},
		{"https://caldav.example.com", "http://caldav.example.com", false},
		{"https://caldav.example.com", "https://notexample.com", false},
		{"https://caldav.example.com", "https://example.com.example.org", false},
		{"https://ours.duckdns.org", "https://theirs.duckdns.org", false},
		{"https://192.0.2.1", "https://198.51.2.1", false},
	} {
		if got := sameProvider(parse(c.start), parse(c.next)); got != c.want {
			t.Errorf("from %s to %s: %t, want %t", c.start, c.next, got, c.want)
		}
	}
}

// Admit only judges an address: none of these is dialled.
func TestWhichAddressesAreAdmitted(t *testing.T) {
	for _, c := range []struct {
		host, ip               string
		inClear, startedInside bool
		refusal                string
	}{
		{host: "start", ip: "192.168.1.5", inClear: true},
		{host: "start", ip: "100.64.0.5", inClear: true},
		{host: "other", ip: "203.0.113.5"},
		{host: "other", ip: "192.168.1.5", startedInside: true},
		{host: "start", ip: "203.0.113.5", inClear: true, refusal: "needs https://"},
		{host: "start", ip: "169.254.7.7", refusal: "link-local"},
		{host: "other", ip: "fe80::7", startedInside: true, refusal: "link-local"},
		{host: "other", ip: "192.168.1.5", refusal: "inside the house"},
		{host: "other", ip: "::ffff:100.64.0.5", refusal: "inside the house"},
		{host: "other", ip: "fd00::5", refusal: "inside the house"},
		{host: "other", ip: "127.0.0.1", refusal: "inside the house"},
		{host: "other", ip: "0.0.0.0", refusal: "inside the house"},
	} {
		r := &reach{start: "start", inClear: c.inClear}
		r.startedInside.Store(c.startedInside)
		if err := r.admit(c.host, netip.MustParseAddr(c.ip)); (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}

func TestAnErrandThatBeganOutsideCannotDialIntoTheHouse(t *testing.T) {
	ours := serve(t, http.NotFound).Listener.Addr().String()
	conn, err := (&reach{start: "feeds.example"}).dial(t.Context(), "tcp", ours)
	if err == nil {
		conn.Close()
		t.Fatal("it connected")
	}
	if got := explain("nas", err).Error(); got != "nas is inside the house, and a server on the internet may not point there" {
		t.Errorf("got %q", got)
	}
}

func TestANameThatWasOutsideCannotTurnInward(t *testing.T) {
	r := &reach{start: "feeds.example"}
	r.startedOutside.Store(true)
	if err := r.admit("feeds.example", netip.MustParseAddr("192.168.1.5")); err == nil {
		t.Error("it was admitted")
	}
}
