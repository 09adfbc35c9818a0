package tiles

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
)

const png = "\x89PNG\r\n\x1a\n"

func TestOnlyASmallPictureFromTheNamedServerIsATile(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.UserAgent(), "Nova/") {
			t.Errorf("the request came from %q, want Nova's name", r.UserAgent())
		}
		w.Header().Set("Content-Type", "image/png")
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/tile", http.StatusFound)
		case "/busy":
			w.WriteHeader(http.StatusTooManyRequests)
		default:
			_, _ = io.WriteString(w, map[string]string{"/tile": png, "/page": "<html>Sign in", "/huge": png + strings.Repeat("x", maxBytes)}[r.URL.Path])
		}
	}))
	defer server.Close()
	service := New()
	for path, want := range map[string]string{"/tile": "", "/page": "other than a picture", "/huge": "more than 512 KiB", "/moved": "answered with Found", "/busy": "Too Many Requests"} {
		tile, err := service.FetchTile(t.Context(), &outsidev1.FetchTileRequest{Url: server.URL + path + "?key=secret"})
		if want == "" && (string(tile.GetImage()) != png || tile.GetContentType() != "image/png") ||
			want != "" && (err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret")) {
			t.Errorf("%s gave %v, %v; want %q", path, tile, err, want)
		}
	}
}

// Nothing is fetched here: the addresses are only compared.
func TestARadarIndexCannotChooseAnotherServer(t *testing.T) {
	for _, test := range []struct{ from, host, path, want string }{
		{"https://api.rainviewer.com/maps.json", "https://tilecache.rainviewer.com", "/v2/radar/a1", "https://tilecache.rainviewer.com/v2/radar/a1/256/{z}/{x}/{y}/2/1_1.png"},
		{"http://radar.test:81/maps.json", "http://radar.test:81", "/a1", "http://radar.test:81/a1/256/{z}/{x}/{y}/2/1_1.png"},
		{"https://api.rainviewer.com/maps.json", "https://tilecache.rainviewer.com.test", "/a1", ""},
		{"http://radar.test/maps.json", "https://tilecache.rainviewer.com", "/a1", ""},
		{"http://radar.test/maps.json", "http://radar.test", ".other.test/a1", ""},
	} {
		from, _ := url.Parse(test.from)
		index, err := readIndex([]byte(`{"host":"`+test.host+`","radar":{"past":[{"time":1,"path":"`+test.path+`"}]}}`), from)
		if (err != nil) != (test.want == "") || err == nil && index.GetFrames()[0].GetUrl() != test.want {
			t.Errorf("%+v gave %v, %v", test, index, err)
		}
	}
}
