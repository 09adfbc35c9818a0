package hook

import (
	"context"
	"encoding/base64"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
)

func keyOf(letter string) string {
	return "whsec_" + base64.StdEncoding.EncodeToString([]byte(strings.Repeat(letter, 32)))
}

// post delivers to a receiver whose address is a Secret, as is each of the files.
func post(t *testing.T, receiver http.HandlerFunc, files map[string]string, allowed ...string) *outsidev1.PostEventResponse {
	server, service := httptest.NewServer(receiver), &Service{SecretsDir: t.TempDir()}
	defer server.Close()
	if files["url"] == "" {
		files["url"] = strings.Replace(server.URL, "//", "//nova:hidden@", 1) + "/hidden?key=hidden\n"
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(service.SecretsDir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	response, err := service.PostEvent(t.Context(), &outsidev1.PostEventRequest{
		UrlSecret: "url", SigningSecret: "key", MessageId: "evt_1", Body: []byte(`{"type":"nova.started"}`), AllowedAddresses: allowed,
	})
	if err != nil || strings.Contains(response.GetProblem(), "hidden") {
		t.Errorf("got %v and %v, want an answer with no secret in it", response, err)
	}
	return response
}

func TestEachKeyVerifiesHoweverItsFileWasSaved(t *testing.T) {
	var verified atomic.Value
	response := post(t, func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, letters, _ := r.BasicAuth()
		for _, letter := range []string{"a", "b", "c"} {
			if verifier, _ := standardwebhooks.NewWebhook(keyOf(letter)); verifier.Verify(body, r.Header) == nil {
				letters += " " + letter
			}
		}
		verified.Store(letters)
	}, map[string]string{"key": "\uFEFF" + keyOf("a") + " \r\n" + keyOf("b") + "\r\n"}, "127.0.0.1")
	if response.GetProblem() != "" || verified.Load() != "hidden a b" {
		t.Errorf("got %v and %q, want the password, and the keys a and b to verify", response, verified.Load())
	}
}

func TestARefusalIsToldAndNoRedirectIsFollowed(t *testing.T) {
	for code, want := range map[int]string{410: "410 Gone", 429: "429 Too Many", 307: "follows no redirect"} {
		var calls atomic.Int32
		response := post(t, func(w http.ResponseWriter, _ *http.Request) {
			calls.Add(1)
			w.Header().Set("Location", "/elsewhere")
			w.Header().Set("Retry-After", "120")
			w.WriteHeader(code)
		}, map[string]string{"key": keyOf("a")}, "127.0.0.1")
		if !strings.Contains(response.GetProblem(), want) || response.GetGone() != (code == 410) || response.GetRetryAfter().AsDuration() != 2*time.Minute || calls.Load() != 1 {
			t.Errorf("%d gave %v after %d calls", code, response, calls.Load())
		}
	}
}

func TestNothingLeavesWithABadSecretOrToAnAddressThatIsNotListed(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"the Secret key is missing":     {},
		"nova webhook secret":           {"key": "hidden"},
		"its address is not one":        {"key": keyOf("a"), "url": "hidden"},
		"spec.outside.allowedAddresses": {"key": keyOf("a")},
	} {
		if got := post(t, func(http.ResponseWriter, *http.Request) { t.Error("the receiver was called") }, files); !strings.Contains(got.GetProblem(), want) {
			t.Errorf("got %v, want %q", got, want)
		}
	}
}

// farEnd is a pipe that says that it leads elsewhere.
type farEnd struct {
	net.Conn
	ip string
}

func (f farEnd) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.ParseIP(f.ip), Port: 80} }

func TestPlainHTTPStaysInTheHouse(t *testing.T) {
	for ip, want := range map[string]error{"203.0.113.9": errInClear, "192.168.1.20": nil} {
		pipe, _ := net.Pipe()
		dial := withinTheHouse(func(context.Context, string, string) (net.Conn, error) { return farEnd{pipe, ip}, nil })
		if _, err := dial(t.Context(), "tcp", ""); !errors.Is(err, want) {
			t.Errorf("%s gave %v, want %v", ip, err, want)
		}
	}
}
