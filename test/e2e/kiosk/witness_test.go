//go:build e2e

package kiosk_test

import (
	"bytes"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// account is what testdata/witness.js tells.
type account struct {
	Zones, Size, Sound, Microphone, Panel string
	Rights                                []string
}

// witness stands between the browser and Nova, since nothing but the kiosk can drive that browser.
type witness struct {
	url    string
	latest atomic.Pointer[account]
	// orders holds an address for the page to go to.
	orders chan string
}

func startWitness(pageURL string) *witness {
	GinkgoHelper()
	nova, err := url.Parse(pageURL)
	Expect(err).NotTo(HaveOccurred())
	w := &witness{orders: make(chan string, 1)}
	w.latest.Store(&account{})

	routes := http.NewServeMux()
	routes.Handle("/", &httputil.ReverseProxy{
		ErrorLog: log.New(io.Discard, "", 0),
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(nova)
			r.Out.Host = r.In.Host
			r.Out.Header.Del("Accept-Encoding")
		},
		ModifyResponse: func(response *http.Response) error {
			if response.Request.URL.Path != "/" {
				return nil
			}
			page, err := io.ReadAll(response.Body)
			response.Header.Del("Content-Length")
			response.Body = io.NopCloser(bytes.NewReader(append(page, `<script type="module" src="witness.js"></script>`...)))
			return err
		},
	})
	routes.HandleFunc("GET /broken", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	routes.Handle("GET /witness.js", http.FileServer(http.Dir("testdata")))
	routes.HandleFunc("POST /witness", func(out http.ResponseWriter, r *http.Request) {
		if told := new(account); json.NewDecoder(r.Body).Decode(told) == nil {
			w.latest.Store(told)
		}
		select {
		case order := <-w.orders:
			_, _ = io.WriteString(out, order)
		default:
		}
	})
	server := httptest.NewServer(routes)
	DeferCleanup(server.Close)
	// This is loopback too, but the browser takes it for an insecure origin, like a cluster's Service.
	w.url = "http://[::ffff:7f00:1]:" + server.URL[len("http://127.0.0.1:"):]
	return w
}

func (w *witness) account() account { return *w.latest.Load() }
